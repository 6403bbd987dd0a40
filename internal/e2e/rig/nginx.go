package rig

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"

	"planroom/internal/porttest"
)

// Nginx starts a real nginx with one server block, which must listen at addr, and waits until it does.
func (m *Machine) Nginx(addr, server string) {
	m.t.Helper()
	program, dir := Need(m.t, "nginx", "/usr/sbin/nginx"), TempDir(m.t)
	settings := "daemon off; master_process off; pid pid; error_log stderr; events {}\nhttp {\naccess_log off;\n"
	for _, kind := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		settings += fmt.Sprintf("%s_temp_path %[1]s;\n", kind)
	}
	path := filepath.Join(dir, "nginx.conf")
	Must(m.t, os.WriteFile(path, []byte(settings+server+"\n}\n"), 0o600))
	nginx := m.Run(exec.Command(program, "-e", "stderr", "-p", dir, "-c", path))
	Eventually(m.t, "nginx to listen", func() bool {
		if nginx.Exited() {
			m.t.Fatal("nginx did not start")
		}
		conn, err := net.Dial("tcp", addr)
		return err == nil && conn.Close() == nil
	})
}

// BareNginx returns the address of an nginx that has only proxy_pass, and so drops WebSocket upgrades.
func (m *Machine) BareNginx(target *Server) (addr string) {
	m.t.Helper()
	addr = "127.0.0.1:" + porttest.Reserve(m.t)
	m.Nginx(addr, fmt.Sprintf("server { listen %s; location / { proxy_pass %s; } }", addr, target.URL))
	return addr
}
