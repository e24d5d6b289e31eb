import java.io.File;
import javax.swing.DefaultListModel;
import weka.classifiers.Classifier;
import weka.experiment.*;
import java.beans.PropertyDescriptor;

/** Five learners, 10 times 10-fold, in one run of Weka's Experimenter. Arguments: OUT.csv FILE... */
public class Experimenter {
    public static void main(String[] arguments) throws Exception {
        ClassifierSplitEvaluator evaluator = new ClassifierSplitEvaluator();
        CrossValidationResultProducer producer = new CrossValidationResultProducer();
        producer.setSplitEvaluator(evaluator);
        Experiment experiment = new Experiment();
        experiment.setResultProducer(producer);
        experiment.setUsePropertyIterator(true);
        experiment.setPropertyPath(new PropertyNode[] {
            step(evaluator, "splitEvaluator", CrossValidationResultProducer.class),
            step(evaluator.getClassifier(), "classifier", ClassifierSplitEvaluator.class),
        });
        experiment.setPropertyArray(new Classifier[] {
            new weka.classifiers.rules.ZeroR(), new weka.classifiers.rules.OneR(),
            new weka.classifiers.bayes.NaiveBayes(), new weka.classifiers.lazy.IBk(),
            new weka.classifiers.trees.J48(),
        });
        DefaultListModel<File> files = new DefaultListModel<>();
        for (int at = 1; at < arguments.length; at++) files.addElement(new File(arguments[at]));
        experiment.setDatasets(files);
        CSVResultListener listener = new CSVResultListener();
        listener.setOutputFile(new File(arguments[0]));
        experiment.setResultListener(listener);
        experiment.initialize();
        experiment.runExperiment(false);
        experiment.postProcess();
    }

    private static PropertyNode step(Object value, String name, Class<?> owner) throws Exception {
        return new PropertyNode(value, new PropertyDescriptor(name, owner), owner);
    }
}
