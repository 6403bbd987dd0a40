//go:build unix

package mcp_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"planroom/internal/e2e/rig"
)

func connect(t *testing.T, m *rig.Machine, status int, args ...string) string {
	t.Helper()
	p := m.Exits(status, append([]string{"connect", "mcp"}, args...)...)
	return p.Stdout() + p.Stderr()
}

func TestEachHostIsConnectedOnceAndDisconnected(t *testing.T) {
	t.Parallel()
	m := rig.NewMachine(t)
	for host, path := range map[string]string{
		"claude": "work/.mcp.json", "claude --user": "home/.claude.json",
		"codex": "work/.codex/config.toml", "codex --user": "home/.codex/config.toml",
		"cursor": "work/.cursor/mcp.json", "cursor --user": "home/.cursor/mcp.json", "vscode": "work/.vscode/mcp.json",
	} {
		args, path := strings.Fields(host), filepath.Join(m.Root, path)
		rig.Contains(t, connect(t, m, 0, args...), "Added", "cannot block", "connect mcp "+host+" --remove", "no plan can be approved yet")
		rig.Contains(t, rig.ReadFile(t, path), rig.Binary(t))
		rig.Contains(t, connect(t, m, 0, args...), "already")
		rig.Contains(t, connect(t, m, 0, append(args, "--remove")...), "Removed")
		rig.Equal(t, strings.Trim(rig.ReadFile(t, path), "{}\n"), "")
	}
	rig.Contains(t, connect(t, m, 2), "claude, codex, cursor, vscode")
	rig.Contains(t, connect(t, m, 2, "emacs"), "stdio server")
	rig.Contains(t, connect(t, m, 2, "cursor", "--check", "make ${TARGET}"), "put the command in a script")
}

func TestCodexsEntryWorksWithOnlyTheVariablesThatItPassesOn(t *testing.T) {
	h := newHost(t)
	stripped := h.Env
	h.Env = append(h.Env, "XDG_CONFIG_HOME="+filepath.Join(h.Home, "elsewhere"), "PLANROOM_TOKEN="+h.agent.Token)
	connect(t, h.Machine, 0, "codex", "--server", h.link.URL, "--check", "false")
	text := rig.ReadFile(t, filepath.Join(h.Work, ".codex", "config.toml"))
	rig.Equal(t, strings.Contains(text, h.agent.Token), false)

	var config struct {
		Servers map[string]struct {
			Command string
			Args    []string
			Env     map[string]string
		} `toml:"mcp_servers"`
	}
	rig.Must(t, toml.Unmarshal([]byte(text), &config))
	entry := config.Servers["planroom"]
	h.Env = stripped
	for name, value := range entry.Env {
		h.Env = append(h.Env, name+"="+value)
	}
	h.process = exec.Command(entry.Command, append(entry.Args, "--wait", "100ms")...)
	h.connect()
	h.inStepOne("auto").finish("completed").is("failed", "The check failed")
}
