package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"
)

// A link carries JSON values between a role and the process that spawned it.
type link struct {
	in  *json.Decoder
	out *json.Encoder
}

func newLink(in io.Reader, out io.Writer) *link {
	return &link{json.NewDecoder(in), json.NewEncoder(out)}
}

func (l *link) send(value any) error    { return l.out.Encode(value) }
func (l *link) receive(value any) error { return l.in.Decode(value) }

// cores says where a process may run. Keeping servers apart from their clients
// keeps the clients' work out of the servers' way.
type cores int

const (
	anyCores cores = iota
	serverCores
	clientCores
)

// A process is a child, which ends with its run.
type process struct {
	*link // only for a role
	cmd   *exec.Cmd
}

// command prepares a program that inherits no environment.
func (r *run) command(on cores, program string, args ...string) (*exec.Cmd, error) {
	program, err := exec.LookPath(program)
	if err != nil {
		return nil, err
	}
	if on != anyCores {
		list, err := on.list()
		if err != nil {
			return nil, err
		}
		program, args = "taskset", append([]string{"--cpu-list", list, program}, args...)
	}
	cmd := exec.CommandContext(r.ctx, program, args...)
	cmd.Env = []string{"HOME=" + r.dir, "TMPDIR=" + r.dir}
	return cmd, nil
}

// list names one half of the cores that this process may use.
func (c cores) list() (string, error) {
	self, err := procfs.Self()
	if err != nil {
		return "", err
	}
	status, err := self.NewStatus()
	if err != nil {
		return "", err
	}
	var all []string
	for _, core := range status.CpusAllowedList {
		all = append(all, strconv.FormatUint(core, 10))
	}
	if c == serverCores {
		return strings.Join(all[:(len(all)+1)/2], ","), nil
	}
	return strings.Join(all[len(all)/2:], ","), nil
}

func (r *run) start(cmd *exec.Cmd) (*process, error) {
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p := &process{cmd: cmd}
	r.processes = append(r.processes, p)
	return p, nil
}

// spawn starts this program in one of its [roles], sends it orders, and waits
// for its first answer.
func (r *run) spawn(on cores, role string, orders, answer any) (*process, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd, err := r.command(on, self, "-role", role)
	if err != nil {
		return nil, err
	}
	cmd.Stderr = os.Stderr
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	p, err := r.start(cmd)
	if err != nil {
		return nil, err
	}
	p.link = newLink(out, in)
	return p, p.ask(orders, answer)
}

// ask sends a role a value, and waits for its answer.
func (p *process) ask(question, answer any) error {
	if err := p.send(question); err != nil {
		return err
	}
	return p.hear(answer)
}

// hear waits for a role's next value, and kills a role that takes too long.
func (p *process) hear(answer any) error {
	defer time.AfterFunc(patience, func() { _ = p.cmd.Process.Kill() }).Stop()
	if err := p.receive(answer); err != nil {
		return fmt.Errorf("no answer from the %s process: %w", p.cmd.Args[len(p.cmd.Args)-1], err)
	}
	return nil
}

// cpu returns the user and system time of all the process's threads so far.
func (p *process) cpu() (time.Duration, error) {
	// This is the clock that clock_getcpuclockid(3) names. /proc counts only in ticks of 10 ms.
	clock := int32(^p.cmd.Process.Pid<<3 | 2)
	var spent unix.Timespec
	err := unix.ClockGettime(clock, &spent)
	return time.Duration(spent.Nano()), err
}

// memory returns the process's resident bytes.
func (p *process) memory() (int, error) {
	proc, err := procfs.NewProc(p.cmd.Process.Pid)
	if err != nil {
		return 0, err
	}
	rollup, err := proc.ProcSMapsRollup()
	return int(rollup.Rss), err
}

// peakMemory returns the most resident bytes that the process has had.
func (p *process) peakMemory() (int, error) {
	proc, err := procfs.NewProc(p.cmd.Process.Pid)
	if err != nil {
		return 0, err
	}
	status, err := proc.NewStatus()
	return int(status.VmHWM), err
}

// stop kills the process and waits for it. It may be called again.
func (p *process) stop() {
	_ = p.cmd.Process.Kill() // it may have ended already
	_ = p.cmd.Wait()
}
