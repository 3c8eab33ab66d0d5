# Damaged cases, tables, meshes and checkpoints, fed to their readers under ASan and UBSan.

.PHONY: fuzzer fuzz fuzz-long

test: fuzz
validate: fuzz-long

fuzzer: engine
	cmake --build $(BUILD) --parallel $(JOBS) --target weald-fuzzer

fuzz: fuzzer $(VENV)/.test ## The part of test that fuzzes the readers
	$(PYTEST) -n $(JOBS) -m 'not slow' tests/fuzz

fuzz-long: fuzzer $(VENV)/.test ## The part of validate that fuzzes them for 50 times as long
	$(PYTEST) -n $(JOBS) -m slow tests/fuzz
