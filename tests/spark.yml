# The Spark on which the Databricks stand-in runs our SQL, and a JDK for it. `npm run test:spark` installs them.
channels:
  - conda-forge
dependencies:
  - openjdk=21
  - pyspark=4.1
