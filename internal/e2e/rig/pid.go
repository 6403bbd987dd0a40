package rig

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// Suspended reports whether a signal has stopped a process. It needs /proc.
func Suspended(pid int) bool {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return strings.Contains(string(stat), ") T ")
}

// Alive reports whether a process is running. One that only waits to be reaped is not.
func Alive(pid int) bool {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return syscall.Kill(pid, 0) == nil && !strings.Contains(string(stat), ") Z ")
}

// AwaitEnd waits for the end of a process that the test did not start itself.
func AwaitEnd(t testing.TB, pid int) {
	t.Helper()
	Eventually(t, fmt.Sprint("process ", pid, " to end"), func() bool { return !Alive(pid) })
}

// Marked returns the processes whose last argument is mark. It finds a command
// in a sandbox, whose own idea of its id means nothing outside. It needs /proc.
func Marked(mark string) (pids []int) {
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range paths {
		line, _ := os.ReadFile(path) // the process may have ended
		if bytes.HasSuffix(line, []byte("\x00"+mark+"\x00")) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			pids = append(pids, pid)
		}
	}
	return pids
}
