// Package redistest runs real redis-server processes for tests. Without the
// program a test is skipped, or fails if PLANROOM_TEST_ALL is 1.
package redistest

import (
	"context"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"planroom/internal/porttest"
)

const patience = 60 * time.Second

// Server is a redis-server on a loopback port, which ends with its test. Its
// methods are for one goroutine at a time, and fail the test if they fail.
type Server struct {
	// Addr is host:port, URL names it without credentials, and Dir holds its files.
	Addr, URL, Dir string

	t       testing.TB
	args    []string
	process *os.Process
	exited  chan struct{}
}

// Start runs a server with the settings of docs/redis.md, unless args say otherwise.
func Start(t testing.TB, args ...string) *Server {
	t.Helper()
	return start(t, "", durable(args))
}

func durable(args []string) []string {
	return append([]string{
		"--save", "", "--appendonly", "yes", "--appendfsync", "always", "--aof-load-truncated", "no",
		"--repl-diskless-sync-delay", "0",
	}, args...)
}

func start(t testing.TB, config string, args []string) *Server {
	t.Helper()
	s := prepare(t, config, args)
	s.check(s.launch())
	return s
}

// prepare returns a server that has a folder and a port, and is yet to be launched.
func prepare(t testing.TB, config string, args []string) *Server {
	t.Helper()
	if _, err := exec.LookPath("redis-server"); err != nil {
		if os.Getenv("PLANROOM_TEST_ALL") == "1" {
			t.Fatal("redis-server is not installed, and PLANROOM_TEST_ALL=1 allows no skipping")
		}
		t.Skip("skipped: redis-server is not installed")
	}
	s := &Server{t: t, Dir: t.TempDir()}
	t.Cleanup(s.Kill)
	file := filepath.Join(s.Dir, "redis.conf")
	s.check(os.WriteFile(file, []byte(config), 0o600))

	port := porttest.Reserve(t)
	s.Addr = net.JoinHostPort("127.0.0.1", port)
	s.URL = "redis://" + s.Addr
	s.args = slices.Concat([]string{file}, args, []string{"--bind", "127.0.0.1", "--port", port, "--dir", s.Dir})
	return s
}

// Kill ends the server as kill -9 does, if it is running.
func (s *Server) Kill() {
	if s.process != nil {
		_ = s.process.Kill() // it may have ended by itself
		<-s.exited
		s.process = nil
	}
}

// Restart kills the server if need be, and returns once it has loaded its data
// again, on the same port.
func (s *Server) Restart() {
	s.t.Helper()
	s.Kill()
	s.repair()
	s.check(s.launch())
}

// repair cuts off a write that a kill left unfinished, as docs/redis.md says to.
func (s *Server) repair() {
	s.t.Helper()
	manifest := filepath.Join(s.Dir, "appendonlydir", "appendonly.aof.manifest")
	if _, err := os.Stat(manifest); err != nil {
		return
	}
	cmd := exec.Command("redis-check-aof", "--fix", manifest)
	cmd.Env, cmd.Stdin = []string{}, strings.NewReader("y\n")
	if output, err := cmd.CombinedOutput(); err != nil {
		s.t.Fatalf("redis-check-aof: %v\n%s", err, output)
	}
}

// Do runs one command as the default user, with no password.
func (s *Server) Do(args ...any) any {
	s.t.Helper()
	reply, err := s.send(args...)
	s.check(err)
	return reply
}

func (s *Server) send(args ...any) (any, error) {
	client := goredis.NewClient(&goredis.Options{Addr: s.Addr, Protocol: 2, ReadTimeout: patience})
	defer client.Close() //nolint:errcheck // the reply is in hand
	reply, err := client.Do(context.Background(), args...).Result()
	if errors.Is(err, goredis.Nil) {
		return nil, nil
	}
	return reply, err
}

// launch reads the server's own log to learn that it is ready, which needs
// no password or certificate.
func (s *Server) launch() error {
	log, err := os.Create(filepath.Join(s.Dir, "redis.log"))
	if err != nil {
		return err
	}
	defer log.Close() //nolint:errcheck // the server has its own handle
	cmd := exec.Command("redis-server", s.args...)
	cmd.Env, cmd.Dir, cmd.Stdout, cmd.Stderr = []string{}, s.Dir, log, log
	if err := cmd.Start(); err != nil {
		return err
	}
	exited := make(chan struct{})
	s.process, s.exited = cmd.Process, exited
	go func() {
		_ = cmd.Wait() // the log says why
		close(exited)
	}()

	for deadline := time.After(patience); ; {
		text, _ := os.ReadFile(log.Name())
		if strings.Contains(string(text), "Ready to accept connections") || strings.Contains(string(text), "+monitor") {
			return nil
		}
		select {
		case <-time.After(5 * time.Millisecond):
			continue
		case <-exited:
		case <-deadline:
		}
		s.Kill()
		text, _ = os.ReadFile(log.Name())
		return errors.New("redis-server did not start:\n" + string(text))
	}
}

func (s *Server) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatalf("Redis at %s: %v", s.Addr, err)
	}
}

// await repeats a command until its reply will do.
func (s *Server) await(good func(reply any) bool, args ...any) {
	s.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		reply, err := s.send(args...)
		if err == nil && good(reply) {
			return
		}
		if time.Now().After(deadline) {
			s.t.Fatalf("gave up on %v at %s: %v, %v", args, s.Addr, reply, err)
		}
	}
}
