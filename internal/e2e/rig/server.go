package rig

import (
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"planroom/internal/porttest"
)

// AdminToken is every server's PLANROOM_ADMIN_TOKEN.
const AdminToken = "the-test-administrators-token"

// Server is a running `planroom serve` or `planroom up`.
type Server struct {
	// Process is the latest one: Restart replaces it.
	*Process
	// Addr is where it listens, and URL is that address, whatever --public-url says.
	Addr, URL string
	// Admin acts as the first administrator.
	Admin *Client

	machine *Machine
	args    []string
}

// Serve starts a server with no runner, and waits until it is ready. Its store
// is the machine's, unless the flags hold --data or --redis: servers given the
// same --redis are replicas.
func (m *Machine) Serve(flags ...string) *Server {
	m.t.Helper()
	return m.server("serve", flags)
}

// Up is Serve with a runner for the machine's Work folder, which may register a
// moment after Up returns: see [Client.AwaitRunner].
func (m *Machine) Up(flags ...string) *Server {
	m.t.Helper()
	return m.server("up", flags)
}

func (m *Machine) server(command string, flags []string) *Server {
	m.t.Helper()
	// The port is picked here because a server behind a proxy prints its public URL, not its own.
	s := &Server{Addr: "127.0.0.1:" + porttest.Reserve(m.t), machine: m}
	s.URL = "http://" + s.Addr
	s.Admin = NewClient(m.t, s.URL, AdminToken)
	s.args = append([]string{command, "--listen", s.Addr}, flags...)
	if !slices.Contains(flags, "--data") && !slices.Contains(flags, "--redis") {
		s.args = append(s.args, "--data", filepath.Join(m.Root, "data"))
	}
	s.start()
	return s
}

func (s *Server) start() {
	s.machine.t.Helper()
	cmd := exec.Command(s.machine.binary, s.args...)
	cmd.Env = []string{"PLANROOM_ADMIN_TOKEN=" + AdminToken}
	s.Process = s.machine.Run(cmd)
	s.Await(`Planroom is running at \S+\s`)
	s.AwaitReady()
}

// AwaitReady waits until /readyz says that the server can reach its store.
func (s *Server) AwaitReady() {
	s.t.Helper()
	Eventually(s.t, "the server to be ready", func() bool {
		response, err := s.Admin.http.Get(s.URL + "/readyz")
		if err != nil {
			return false
		}
		defer response.Body.Close()
		return response.StatusCode == http.StatusOK
	})
}

// Restart starts the server again, on the same port and store. If it is still
// running, it is killed first.
func (s *Server) Restart() {
	s.t.Helper()
	s.Kill()
	s.start()
}

// SignInURL returns the link that the server printed.
func (s *Server) SignInURL() string {
	s.t.Helper()
	return s.Await(`Sign in: (\S+)\s`)
}

// Metrics scrapes a server that was given this --metrics-token.
func (s *Server) Metrics(token string) Page {
	s.t.Helper()
	return NewVisitor(s.t).Get(s.URL+"/metrics", "Authorization", "Bearer "+token)
}

// AwaitMetric waits until [Server.Metrics] has a line, such as "planroom_sockets 2".
func (s *Server) AwaitMetric(token, line string) {
	s.t.Helper()
	Eventually(s.t, line, func() bool { return strings.Contains(s.Metrics(token).Body, "\n"+line+"\n") })
}
