#include "cli/run.h"
#include "onnx/weights/check.h"

void check_job_weights(Run *run, Job *job) {
    if (run->options.weights && job->analysis && !check_weights(job->analysis, &job->findings))
        job->unusable = true;
}
