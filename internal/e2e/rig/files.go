package rig

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// ReadFile returns the text of a file that must exist.
func ReadFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	Must(t, err)
	return string(data)
}

// WriteFile puts a file in Work, with any folders that it needs, and returns its path.
func (m *Machine) WriteFile(name, text string) string {
	m.t.Helper()
	path := filepath.Join(m.Work, name)
	Must(m.t, os.MkdirAll(filepath.Dir(path), 0o700))
	Must(m.t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// Read returns the text of a file in Work, or nothing if there is no such file.
func (m *Machine) Read(name string) string {
	data, _ := os.ReadFile(filepath.Join(m.Work, name))
	return string(data)
}

// ExpectFile fails the test unless [Machine.Read] gives exactly this text.
func (m *Machine) ExpectFile(name, want string) {
	m.t.Helper()
	if got := m.Read(name); got != want {
		m.t.Errorf("%s holds %q, want %q", name, got, want)
	}
}

// Has reports whether Work holds a file or a folder.
func (m *Machine) Has(name string) bool {
	m.t.Helper()
	_, err := os.Stat(filepath.Join(m.Work, name))
	if errors.Is(err, fs.ErrNotExist) {
		return false
	}
	Must(m.t, err)
	return true
}

// Files returns the names at the top of Work, in order.
func (m *Machine) Files() (names []string) {
	m.t.Helper()
	entries, err := os.ReadDir(m.Work)
	Must(m.t, err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// AwaitPid waits for a command to do `echo $$ > name` in Work, and returns the
// id of its process, which must still be running.
func (m *Machine) AwaitPid(name string) int {
	m.t.Helper()
	Eventually(m.t, "a process id in "+name, func() bool { return strings.HasSuffix(m.Read(name), "\n") })
	pid, err := strconv.Atoi(strings.TrimSpace(m.Read(name)))
	Must(m.t, err)
	if !Alive(pid) {
		m.t.Fatalf("the process in %s ended by itself", name)
	}
	return pid
}

// Install puts a shell script first on the machine's PATH.
func (m *Machine) Install(name, script string) {
	m.t.Helper()
	bin := filepath.Join(m.Root, "bin")
	Must(m.t, os.MkdirAll(bin, 0o700))
	Must(m.t, os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\n"+script+"\n"), 0o700))
	m.Env = append(m.Env, "PATH="+bin+":/usr/bin:/bin")
}
