"""Runs the OpenCL tests of Debian's piglit package on the platform that the loader lists first."""
import argparse
import os
import re
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TESTER = "bin/cl-program-tester"
SUFFIXES = (".cl", ".program_test")
TIMEOUT_SECONDS = 120
# docs/conformance.md says what is wrong with each.
FAULTY = re.compile(r"include-directories|use-sub-buffer-in-kernel|create-program-with-binary"
                    r"|/bswap\.cl|clz-optimizations|extension-function-address-for-platform")
FAULTY_FROM_3_0 = re.compile(r"cl-api-get-(command-queue|device|kernel-arg)-info")
VERDICT = re.compile(r'PIGLIT: \{"result": "(\w+)"')


def find_piglit() -> Path:
    files = subprocess.check_output(["dpkg", "-L", "piglit"], text=True).splitlines()
    return next(Path(file.removesuffix(TESTER)) for file in files if file.endswith(TESTER))


def find_tests(root: Path) -> list[Path]:
    programs = [path for group in ("api", "custom", "program")
                for path in root.glob(f"bin/cl-{group}-*") if path != root / TESTER]
    sources = [path for folder in ("tests/cl/program", "generated_tests/cl")
               for path in (root / folder).rglob("*") if path.suffix in SUFFIXES]
    is_3_0 = os.environ.get("MANYCL_CL_VERSION") not in ("1.1", "1.2")
    return sorted(path for path in programs + sources if not FAULTY.search(str(path))
                  and not (is_3_0 and FAULTY_FROM_3_0.search(str(path))))


def run_test(root: Path, test: Path) -> str:
    command = [root / TESTER, test] if test.suffix in SUFFIXES else [test]
    try:
        # Some tests name include folders relative to piglit's root.
        done = subprocess.run(command, cwd=root, timeout=TIMEOUT_SECONDS, text=True,
                              errors="replace", stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    except subprocess.TimeoutExpired:
        print(f"FAILED {test}: it did not end", flush=True)
        return "fail"
    verdicts: list[str] = VERDICT.findall(done.stdout)
    if done.returncode == 0 and verdicts and verdicts[-1] in ("pass", "skip"):
        return verdicts[-1]
    print(f"FAILED {test}", *done.stdout.splitlines()[-4:], sep="\n    ", flush=True)
    return "fail"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="only tests whose paths match it")
    pattern = parser.parse_args().pattern
    root = find_piglit()
    tests = [test for test in find_tests(root) if re.search(pattern, str(test))]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        counts = Counter(pool.map(lambda test: run_test(root, test), tests))
    print(f"{counts['pass']} passed, {counts['fail']} failed, {counts['skip']} skipped")
    return int(counts["fail"] > 0 or counts["pass"] == 0)


if __name__ == "__main__":
    sys.exit(main())
