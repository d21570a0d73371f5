"""Translation of Spark's errors, which are pages of Java and Python stack traces, into one line."""

import re

from py4j.protocol import Py4JError, Py4JJavaError
from pyspark.errors import PySparkException

from nutgraf.errors import InputError, JobError

SPARK_ERRORS = (Py4JError, PySparkException, ConnectionError)
_EXCEPTION_LINE = re.compile(r"^\s*(?:Caused by: |: )?(?:[\w$]+\.)*(\w*(?:Error|Exception)): (.+)$", re.MULTILINE)
_MAX_MESSAGE_LENGTH = 400


def translate_spark_error(error: BaseException) -> InputError | JobError:
    """Return a JobError with the root cause of `error`, one of SPARK_ERRORS, or an executor's InputError."""
    first_line = str(error).strip().partition("\n")[0]
    if isinstance(error, Py4JError | ConnectionError) and not isinstance(error, Py4JJavaError):
        return JobError(f"lost the connection to Spark's JVM, which may have run out of memory: {first_line}")
    causes = _EXCEPTION_LINE.findall(str(error))
    for type_name, message in causes:
        if type_name == "InputError":
            return InputError(message)
    root_cause = ": ".join(causes[-1]) if causes else first_line
    return JobError(f"Spark failed: {root_cause[:_MAX_MESSAGE_LENGTH]}")
