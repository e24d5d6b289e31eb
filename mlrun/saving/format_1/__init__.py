"""The steps that migrate format 1, in one module for each area. See `mlrun.saving.migration`."""
