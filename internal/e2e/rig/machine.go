package rig

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Machine is one person's computer: a home folder and a project. Its processes
// inherit nothing from the test's environment.
type Machine struct {
	// Home is HOME, and Work is where processes start. Both are under Root, as is TMPDIR.
	Root, Home, Work string
	// Env is the whole environment of each process. A test may append to it.
	Env []string

	t      testing.TB
	binary string
}

// NewMachine returns a machine on which Planroom has never run.
func NewMachine(t testing.TB) *Machine {
	t.Helper()
	root := TempDir(t)
	m := &Machine{Root: root, Home: filepath.Join(root, "home"), Work: filepath.Join(root, "work"), t: t, binary: Binary(t)}
	temp := filepath.Join(root, "tmp")
	for _, dir := range []string{m.Home, m.Work, temp} {
		Must(t, os.Mkdir(dir, 0o700))
	}
	m.Env = []string{"HOME=" + m.Home, "TMPDIR=" + temp, "PATH=/usr/bin:/bin"}
	return m
}

// TempDir is t.TempDir for programs whose children outlive them for a moment,
// and may still be writing when the folder is removed.
func TempDir(t testing.TB) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "planroom-test-")
	Must(t, err)
	t.Cleanup(func() { Eventually(t, dir+" to be removed", func() bool { return os.RemoveAll(dir) == nil }) })
	return dir
}

// Start runs planroom with the given arguments, and does not wait for it.
func (m *Machine) Start(args ...string) *Process {
	m.t.Helper()
	return m.Run(exec.Command(m.binary, args...))
}

// Exits runs planroom to its end, and ends the test unless it has the exit status.
func (m *Machine) Exits(status int, args ...string) *Process {
	m.t.Helper()
	p := m.Start(args...)
	if got := p.Wait(); got != status {
		m.t.Fatalf("%s ended with %d, want %d: %s", p.name, got, status, p.Stderr())
	}
	return p
}

// RunnerReady is what a runner prints once it has registered.
const RunnerReady = "is ready for sessions"

// Runner starts `planroom agent`, and waits until it is ready for sessions.
func (m *Machine) Runner(serverURL, token string, flags ...string) *Process {
	m.t.Helper()
	p := m.Start(append([]string{"agent", "--server", serverURL, "--token", token}, flags...)...)
	p.Await(RunnerReady)
	return p
}

// StartWithInput is Start with text on standard input.
func (m *Machine) StartWithInput(input string, args ...string) *Process {
	m.t.Helper()
	cmd := exec.Command(m.binary, args...)
	cmd.Stdin = strings.NewReader(input)
	return m.Run(cmd)
}

// Run starts any command on the machine, and does not wait for it.
func (m *Machine) Run(cmd *exec.Cmd) *Process {
	m.t.Helper()
	cmd.Dir = m.Work
	cmd.Env = append(append([]string{}, m.Env...), cmd.Env...)
	return start(m.t, cmd)
}
