//go:build unix

package rig

import (
	"syscall"
)

// Suspend sends SIGSTOP or SIGTSTP, and waits until every thread has stopped.
func (p *Process) Suspend(signal syscall.Signal) {
	p.t.Helper()
	p.Signal(signal)
	p.t.Cleanup(func() { p.Signal(syscall.SIGCONT) })
	Eventually(p.t, p.name+" to be suspended", func() bool {
		pid, err := syscall.Wait4(p.Pid(), nil, syscall.WUNTRACED|syscall.WNOHANG, nil)
		Must(p.t, err)
		return pid != 0
	})
}
