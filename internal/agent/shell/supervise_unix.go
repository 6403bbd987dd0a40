//go:build unix

package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"
)

// grace is how long a command has between SIGTERM and SIGKILL, and how long a
// daemon that it left may hold its output open.
const grace = 2 * time.Second

// supervise runs p beside a watchdog, and returns when all of it has ended.
func supervise(ctx context.Context, p Program, input []byte, out io.Writer) error {
	until, err := askClearance(ctx)
	if err != nil {
		return err
	}
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	output, printed, err := os.Pipe()
	if err != nil {
		return fmt.Errorf("start %s: %w", p.Argv[0], err)
	}
	defer closeAll(output, printed)
	dog, err := startWatchdog(until, printed)
	if err != nil {
		return fmt.Errorf("start a watchdog for %s: %w", p.Argv[0], err)
	}
	defer closeAll(dog.lifeline)

	cmd := exec.CommandContext(ctx, "/bin/sh", append([]string{"-c", launcher, "planroom"}, p.Argv...)...)
	cmd.Dir, cmd.Env = p.Dir, p.Env
	cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = printed, printed, []*os.File{dog.lifeline}
	if p.Stdin != nil && p.Stdout != nil {
		cmd.Stdin, cmd.Stdout = p.Stdin, p.Stdout
	}
	if input != nil {
		filled, err := pipeOf(input)
		if err != nil {
			return fmt.Errorf("start %s: %w", p.Argv[0], err)
		}
		defer closeAll(filled)
		cmd.ExtraFiles = append(cmd.ExtraFiles, filled)
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return dog.terminate(cmd.Process.Pid) }
	cmd.WaitDelay = grace
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("start %s in %s: %w", p.Argv[0], p.Dir, err)
	}
	closeAll(printed)

	var feeding sync.WaitGroup
	exited := make(chan struct{})
	feeding.Go(func() {
		err := dog.feed(ctx, exited)
		end(err)
		if !errors.Is(err, errUnwatched) {
			closeAll(dog.lifeline) // which gives no grace, since a suspended command could not use it
		}
	})
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		_, _ = io.Copy(out, output) // ends with the output, or at the deadline below
	}()
	err = cmd.Wait()
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	close(exited)
	end(nil)
	feeding.Wait()
	if err != nil && dog.overdue() {
		err = ErrLapsed
	}

	// The watchdog holds the output open, so its end means that the killing is done.
	_ = output.SetReadDeadline(time.Now().Add(grace)) // pipes take deadlines
	<-drained
	return err
}

// pipeOf returns a pipe that holds data, which must fit in its buffer.
func pipeOf(data []byte) (*os.File, error) {
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer closeAll(w)
	if _, err := w.Write(data); err != nil {
		closeAll(r)
		return nil, err
	}
	return r, nil
}

// closeAll closes the ends of pipes, some of which may be closed already.
func closeAll(ends ...io.Closer) {
	for _, end := range ends {
		end.Close()
	}
}
