package rig

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"
)

// Process is a running program. It is stopped when its test ends, and its
// output is logged if the test has failed.
type Process struct {
	t              testing.TB
	cmd            *exec.Cmd
	name           string
	stdout, stderr output
	exited         chan struct{}
}

func start(t testing.TB, cmd *exec.Cmd) *Process {
	t.Helper()
	name := strings.Join(append([]string{filepath.Base(cmd.Path)}, cmd.Args[1:]...), " ")
	p := &Process{t: t, cmd: cmd, name: name, exited: make(chan struct{})}
	cmd.Stdout, cmd.Stderr = &p.stdout, &p.stderr
	// The children of a killed process may keep its pipes open.
	cmd.WaitDelay = time.Second
	Must(t, cmd.Start())
	go func() {
		_ = cmd.Wait() // Wait reports the exit status
		close(p.exited)
	}()
	t.Cleanup(p.cleanUp)
	return p
}

// cleanUp interrupts before it kills, so that a runner can end its command.
func (p *Process) cleanUp() {
	p.Signal(os.Interrupt)
	select {
	case <-p.exited:
	case <-time.After(10 * time.Second):
		p.Kill()
	}
	if strings.Contains(p.Stderr(), "WARNING: DATA RACE") {
		p.t.Errorf("%s has a data race", p.name)
	}
	if p.t.Failed() {
		p.t.Logf("%s\n--- stdout\n%s--- stderr\n%s", p.name, p.Stdout(), p.Stderr())
	}
}

// Stdout returns what has been written to standard output so far.
func (p *Process) Stdout() string { return p.stdout.String() }

// Stderr returns what has been written to standard error so far.
func (p *Process) Stderr() string { return p.stderr.String() }

// Pid returns the id of the process.
func (p *Process) Pid() int { return p.cmd.Process.Pid }

// Exited reports whether the process has ended.
func (p *Process) Exited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// Await waits for either stream to match a regular expression, and returns its
// last group, or the whole match if it has none.
func (p *Process) Await(pattern string) string {
	p.t.Helper()
	re := regexp.MustCompile(pattern)
	var match []string
	Eventually(p.t, p.name+" to print "+pattern, func() bool {
		exited := p.Exited()
		if match = re.FindStringSubmatch(p.Stdout()); match == nil {
			match = re.FindStringSubmatch(p.Stderr())
		}
		return match != nil || exited
	})
	if match == nil {
		p.t.Fatalf("%s ended without printing %s", p.name, pattern)
	}
	return match[len(match)-1]
}

// Wait waits for the process to end, and returns its exit status, or -1 if a signal killed it.
func (p *Process) Wait() int {
	p.t.Helper()
	select {
	case <-p.exited:
	case <-time.After(Patience):
		p.t.Fatalf("gave up waiting for %s to end", p.name)
	}
	return p.cmd.ProcessState.ExitCode()
}

// Signal sends a signal, unless the process has ended.
func (p *Process) Signal(signal os.Signal) { _ = p.cmd.Process.Signal(signal) }

// Interrupt is Ctrl-C. It waits, and returns the exit status.
func (p *Process) Interrupt() int {
	p.t.Helper()
	p.Signal(os.Interrupt)
	return p.Wait()
}

// Kill is kill -9, of this process and not of its children. It waits.
func (p *Process) Kill() {
	p.Signal(os.Kill)
	<-p.exited
}

// output can be read while it is written.
type output struct {
	mu   sync.Mutex
	text strings.Builder
}

func (o *output) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(data)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}
