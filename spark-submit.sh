#!/usr/bin/env bash
# Usage: ./spark-submit.sh [SPARK OPTIONS --] JOB ARGS
# Sets up .venv on first use and runs jobs/JOB.py. For a Spark cluster it packs the environment and ships it.
set -euo pipefail
root=$(cd "$(dirname "$(readlink -f "$0")")" && pwd)
python=$root/.venv/bin/python
unset PYTHONDONTWRITEBYTECODE # otherwise every Python worker recompiles its imports

options=()
if [[ ${1:-} == -* && ! $1 =~ ^(-h|--help|--version)$ ]]; then
    while (($#)) && [[ $1 != -- ]]; do
        # Splits --flag=value, so that get_spark_setting parses only one form.
        if [[ $1 == --*=* ]]; then options+=("${1%%=*}" "${1#*=}"); else options+=("$1"); fi
        shift
    done
    if (($# < 2)); then
        echo "nutgraf: end Spark's options with -- and a job, as in: $0 --master URL -- summarize INPUT OUTPUT" >&2
        exit 2
    fi
    shift
fi

# get_spark_setting FLAG [PROPERTY]: the effective value, from its flag, else from --conf, else from the site's defaults.
get_spark_setting() {
    local flag=$1 property=${2:-} previous= flag_value= conf_value= option file
    for option in ${options[@]+"${options[@]}"}; do
        if [[ $previous == "$flag" ]]; then flag_value=$option; fi
        if [[ $previous =~ ^(--conf|-c)$ && $option == "$property="* ]]; then conf_value=${option#*=}; fi
        previous=$option
    done
    if [[ -n $flag_value$conf_value || -z $property ]]; then
        echo "${flag_value:-$conf_value}"
        return
    fi
    file=$(get_spark_setting --properties-file)
    file=${file:-${SPARK_CONF_DIR:-${SPARK_HOME:-$root}/conf}/spark-defaults.conf}
    if [[ -f $file ]]; then
        sed -nE "s/^[[:space:]]*${property}[[:space:]=:]+(.*[^[:space:]]).*/\1/p" "$file" | tail -n 1
    fi
}

# set_spark_default PROPERTY VALUE: sets the property unless the user or the site has.
set_spark_default() {
    if [[ -z $(get_spark_setting --no-flag "$1") ]]; then options+=(--conf "$1=$2"); fi
}

"$root/scripts/setup.sh"
job=$root/jobs/${1:-}.py
if [[ ! -f $job || $1 == brief || ($1 =~ ^(search|export)$ && $* != *:/*) || " $* " =~ \ (-h|--help)\  ]]; then
    exec "$python" -m nutgraf "$@" # nothing here starts Spark
fi
shift
"$root/scripts/setup-java.sh"

# pyspark must have the same version as the Spark JVM.
if [[ -n ${SPARK_HOME:-} ]]; then
    for library in "$SPARK_HOME"/python/lib/*.zip; do export PYTHONPATH=$library${PYTHONPATH:+:$PYTHONPATH}; done
fi

master=$(get_spark_setting --master spark.master)
master=${master:-${MASTER:-local}}
export PYSPARK_PYTHON=$python
if [[ $master != local && $master != local\[* ]]; then
    if [[ -n ${NUTGRAF_CLUSTER_PYTHON:-} ]]; then
        PYSPARK_PYTHON=$NUTGRAF_CLUSTER_PYTHON
    else
        environment=$("$root/scripts/pack.sh")
        archives=$(get_spark_setting --archives spark.archives)
        if [[ $master == yarn ]]; then archives=${archives:-$(get_spark_setting --archives spark.yarn.dist.archives)}; fi
        options+=(--archives "${archives:+$archives,}file://${environment// /%20}#nutgraf-environment")
        PYSPARK_PYTHON=./nutgraf-environment/bin/python
    fi
    if [[ $(get_spark_setting --deploy-mode spark.submit.deployMode) == cluster ]]; then
        for property in spark.pyspark.python spark.pyspark.driver.python; do
            options+=(--conf "$property=$PYSPARK_PYTHON")
        done
        if [[ $master == yarn ]]; then
            # The driver runs in YARN's application master, which does not receive spark.executorEnv.
            worker_python=$(get_spark_setting --no-flag spark.executorEnv.NUTGRAF_WORKER_PYTHON)
            if [[ -n $worker_python ]]; then set_spark_default spark.yarn.appMasterEnv.NUTGRAF_WORKER_PYTHON "$worker_python"; fi
            # YARN retries after any nonzero exit code, and with --overwrite that would repeat a finished run.
            if [[ " $* " == *" --overwrite "* ]]; then set_spark_default spark.yarn.maxAppAttempts 1; fi
        fi
        spark_home=${SPARK_HOME:-$("$python" "$root/.venv/bin/find_spark_home.py")}
        SPARK_HOME=$spark_home exec "$spark_home/bin/spark-submit" "${options[@]}" "$job" "$@"
    fi
fi

# PySpark runs spark-submit itself with these. As the parent process, the JVM would own the terminal and the exit code.
if ((${#options[@]})); then
    PYSPARK_SUBMIT_ARGS=$("$python" -Sc 'import shlex, sys; print(shlex.join(sys.argv[1:]))' "${options[@]}" pyspark-shell)
    export PYSPARK_SUBMIT_ARGS
fi
exec "$python" "$job" "$@"
