"""What a child may do: Landlock guards files, seccomp the system calls, and rlimits the sizes."""

import ctypes
import errno
import os
import signal
import site
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import hangman_lab

FILE_BYTES = 2**24
KIT_SECRETS = ("autograder", "hangman_course", "hangman_games")

# All that Python needs to compute, import, and use files. There is nothing here to start a
# process, open a socket, send a signal, make a link, or change a mode or a limit.
SYSTEM_CALLS = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 pipe pipe2
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir unlink unlinkat rmdir rename renameat renameat2 ftruncate fsync
    brk mmap munmap mremap mprotect madvise futex rseq set_robust_list membarrier
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm setitimer
    clock_gettime clock_getres gettimeofday time times getrusage nanosleep clock_nanosleep
    poll ppoll select pselect6 epoll_create1 sched_yield sched_getaffinity
    getpid getppid gettid getuid geteuid getgid getegid getrandom uname sysinfo exit exit_group
""".split()  # noqa: SIM905
_CLONE_THREAD = 0x10000
_PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS, _SECCOMP_MODE_FILTER = 1, 22, 38, 2
_LANDLOCK_THAT_GUARDS_TRUNCATION = 3
STARTS_PROCESSES = "reach the network and start processes"


class _FilterProgram(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def _prctl(*arguments: Any) -> int:
    wide = [ctypes.c_ulong(each) if isinstance(each, int) else each for each in arguments]
    return int(ctypes.pythonapi.prctl(*wide))


def _landlock_version() -> int:
    if sys.platform != "linux":
        return 0
    import landlockpy

    return landlockpy.abi_version()


def _system_call_filter() -> Callable[[], None] | None:
    """A function that applies the filter, or None where there is no seccomp."""
    if sys.platform != "linux":
        return None
    import fcntl
    import termios

    try:
        import pyseccomp as seccomp
    except (RuntimeError, OSError):  # libseccomp isn't installed.
        return None
    calls = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    for name in SYSTEM_CALLS:
        with suppress(OSError):  # Not every processor has every call.
            calls.add_rule(seccomp.ALLOW, name)

    def allow(name: str, argument: int, mask: int, value: int) -> None:
        with suppress(OSError):
            calls.add_rule(
                seccomp.ALLOW, name, seccomp.Arg(argument, seccomp.MASKED_EQ, mask, value)
            )

    # Before Linux 6.2, Landlock lets O_TRUNC empty a file that is opened only to be read.
    for name, flags in (("open", 1), ("openat", 2)):
        allow(name, flags, os.O_TRUNC, 0)
        allow(name, flags, os.O_ACCMODE, os.O_WRONLY)
        allow(name, flags, os.O_ACCMODE, os.O_RDWR)
    for name, mode in (("mkdir", 1), ("mkdirat", 2)):  # Only folders that the judge can look into.
        allow(name, mode, 0o700, 0o700)
    calls.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")  # So that threads use clone.
    allow("clone", 0, _CLONE_THREAD, _CLONE_THREAD)
    calls.add_rule(seccomp.ALLOW, "prlimit64", seccomp.Arg(2, seccomp.EQ, 0))  # Only to read.
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC):
        calls.add_rule(seccomp.ALLOW, "fcntl", seccomp.Arg(1, seccomp.EQ, command))
    calls.add_rule(seccomp.ALLOW, "ioctl", seccomp.Arg(1, seccomp.EQ, termios.FIOCLEX))
    with tempfile.TemporaryFile() as file:  # Compile it once, not in each child.
        calls.export_bpf(file)
        file.seek(0)
        return partial(_apply_filter, file.read())


def _apply_filter(instructions: bytes) -> None:
    program = _FilterProgram(len(instructions) // 8, instructions)
    if _prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) or _prctl(
        _PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.byref(program), 0, 0
    ):
        raise OSError("The kernel refused the seccomp filter.")


def unprotected(files: bool, calls: bool) -> list[str]:
    """What student code could do, given whether its files and its system calls are confined."""
    gaps = []
    if not files:
        gaps.append("read and write your files, solutions and hidden tests included")
    elif not calls and _landlock_version() < _LANDLOCK_THAT_GUARDS_TRUNCATION:
        gaps.append("empty your files")
    if not calls:
        gaps.append(STARTS_PROCESSES)
    if sys.platform != "linux":
        gaps.append("use any amount of memory")
    return gaps


def _works(restrict: Callable[[], object]) -> bool:
    """Whether this kernel takes the restriction, and Python can still do its work under it."""
    if not (pid := os.fork()):
        try:
            restrict()
            threading.Thread().start()
            Path(os.__file__).read_bytes()
            os._exit(0)
        finally:
            os._exit(1)
    return os.waitpid(pid, 0)[1] == 0


class Confinement:
    """Prepared once in the nursery, and entered by each child. It omits what the kernel refuses."""

    def __init__(self, folder: Path, shared: Path, secrets: Sequence[Path], memory: int) -> None:
        self.memory = memory
        self.files = self.calls = None
        with suppress(OSError):
            files = _file_rules(folder, shared, secrets) if _landlock_version() else None
            self.files = files if files and _works(files.restrict) else None
        with suppress(OSError):
            calls = _system_call_filter()
            self.calls = calls if calls and _works(calls) else None
        self.gaps = unprotected(bool(self.files), bool(self.calls))

    def enter(self) -> None:
        if sys.platform != "linux":
            return
        import resource

        _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        for limit, most in (
            (resource.RLIMIT_AS, self.memory),
            (resource.RLIMIT_FSIZE, FILE_BYTES),
            (resource.RLIMIT_NOFILE, 64),
            (resource.RLIMIT_CORE, 0),
        ):
            with suppress(ValueError):  # The limit is lower already.
                resource.setrlimit(limit, (most, most))
        if self.files:
            self.files.restrict()
            self.files.close()
        if self.calls:
            self.calls()


def _file_rules(folder: Path, shared: Path, secrets: Sequence[Path]) -> Any:
    from landlockpy import AccessFS as Access
    from landlockpy import Ruleset

    libraries = [Path(sys.base_prefix, "lib"), Path("/usr/lib"), Path("/lib"), Path("/lib64")]
    libraries += map(Path, [*site.getsitepackages(), site.getusersitepackages(), "/usr/lib64"])
    libraries = list({path.resolve() for path in libraries if path.is_dir()})
    hidden = {path.resolve() for path in secrets} | {
        path
        for library in libraries
        for name in KIT_SECRETS
        for pattern in (name, f"python*/*-packages/{name}")
        for path in library.glob(pattern)
    }
    rules = Ruleset()
    for root in [*libraries, Path(hangman_lab.__file__).parent, shared]:
        rules.allow_path(root, Access.READ_DIR)
        for path in _parts_without(root, hidden):
            rules.allow_path(path, Access.READ_FILE)
    for path in filter(Path.exists, map(Path, ["/etc/ld.so.cache", "/dev/urandom"])):
        rules.allow_path(path, Access.READ_FILE)
    write = Access.READ_FILE | Access.WRITE_FILE | Access.TRUNCATE
    rules.allow_path("/dev/null", write)
    arrange = Access.MAKE_REG | Access.REMOVE_FILE | Access.MAKE_DIR | Access.REMOVE_DIR
    rules.allow_path(folder, write | arrange | Access.READ_DIR)
    return rules


def _parts_without(root: Path, hidden: set[Path]) -> Iterator[Path]:
    """Cover `root` but not `hidden`. Landlock can only allow, so go round each hidden path."""
    if not any(root in path.parents for path in hidden):
        yield root
        return
    for entry in root.iterdir():
        if entry not in hidden and not entry.is_symlink():
            yield from _parts_without(entry, hidden)
