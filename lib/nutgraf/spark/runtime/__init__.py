"""The only code that uses the JVM gateway, the SparkContext, session properties or a UDF API."""
