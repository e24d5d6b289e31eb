from mlrun.data.codes_kernel cimport CodeReader
