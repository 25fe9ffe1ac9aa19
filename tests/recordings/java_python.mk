# make test-java-python  records with the commands of docs/formats/java.md and python.md, and compares
#                        with jdk.jfr.consumer and pstats. Needs a JDK (17 or later) and python3.
#                        ASYNC_PROFILER=folder says where libasyncProfiler.so is.

.PHONY: test-java-python
test-java-python: $(EXTENSION)
	@$(COMPARE) tests/recordings/java_python/compare.py
