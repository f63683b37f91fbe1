# The Spark on which the Databricks stand-in runs our SQL. It also needs a JDK, 17 or 21, on PATH:
#   micromamba create --prefix ./.spark --file tests/spark.yml
channels:
  - conda-forge
dependencies:
  - pyspark=4.1
