"""A local Spark session that answers each JSON line [action, statement] with one JSON line."""

import json
import sys

from pyspark.sql import SparkSession

spark = (
    SparkSession.builder.master("local[1]")
    .config("spark.driver.bindAddress", "127.0.0.1")
    .config("spark.driver.host", "127.0.0.1")
    .config("spark.driver.memory", "3g")
    .config(
        "spark.driver.extraJavaOptions",
        "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseSerialGC -Xms1g",
    )
    .config("spark.ui.enabled", "false")
    .config("spark.ui.retainedJobs", "10")
    .config("spark.ui.retainedStages", "10")
    .config("spark.sql.ui.retainedExecutions", "10")
    # Not UTC, so that a script which relies on the session's zone gives other rows.
    .config("spark.sql.session.timeZone", "America/New_York")
    # The tables are small: compiling and spreading a query would take longer than running it.
    .config("spark.sql.shuffle.partitions", "1")
    .config("spark.sql.adaptive.enabled", "false")
    .config("spark.sql.constraintPropagation.enabled", "false")
    .config("spark.sql.artifact.isolation.enabled", "false")
    .config("spark.sql.codegen.wholeStage", "false")
    .config("spark.sql.codegen.factoryMode", "NO_CODEGEN")
    # Nobody reads plans, checksums or markers, and each file costs Hadoop a chmod process.
    .config("spark.sql.ui.explainMode", "simple")
    .config("spark.sql.maxPlanStringLength", "0")
    .config("spark.hadoop.fs.file.impl", "org.apache.hadoop.fs.RawLocalFileSystem")
    .config("spark.hadoop.mapreduce.fileoutputcommitter.algorithm.version", "2")
    .config("spark.hadoop.mapreduce.fileoutputcommitter.marksuccessfuljobs", "false")
    .getOrCreate()
)
spark.sparkContext.setLogLevel("OFF")

for line in sys.stdin:
    action, statement = json.loads(line)
    try:
        if action == "parse":
            spark._jsparkSession.sessionState().sqlParser().parsePlan(statement)
            answer = {"rows": []}
        elif action == "reset":
            spark = spark.newSession()
            answer = {"rows": []}
        else:
            answer = {"rows": spark.sql(statement).collect()}
    except Exception as error:
        answer = {"error": str(error)[:2000]}
    print(json.dumps(answer, default=str), flush=True)
