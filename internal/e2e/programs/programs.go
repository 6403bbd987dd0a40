package programs

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/e2e/rig"
)

// agentsVariable lists the programs to test. Empty, it means all.
const agentsVariable = "PLANROOM_TEST_AGENTS"

// Name is a program's folder in .ci/agents.
type Name string

// The programs.
const (
	Claude    Name = "claude"
	ClaudeACP Name = "claude-acp"
	Codex     Name = "codex"
	CodexACP  Name = "codex-acp"
	Copilot   Name = "copilot"
	Gemini    Name = "gemini"
	Kimi      Name = "kimi"
	OpenCode  Name = "opencode"
	Qwen      Name = "qwen"
)

// Program is an agent that is set up on a machine.
type Program struct {
	// Path is its command, which is also on the machine's PATH under its usual name.
	Path string
	// API is its model.
	API *llmtest.Server
}

// Need skips the test unless the program is among those to test.
func Need(t testing.TB, name Name) {
	t.Helper()
	if chosen := strings.Fields(os.Getenv(agentsVariable)); len(chosen) > 0 && !slices.Contains(chosen, string(name)) {
		t.Skipf("skipped: %s is not in %s", name, agentsVariable)
	}
}

// Install sets a program up on the machine, with a model that the script plays.
// Processes that start there afterwards can run it. The script is spared the
// side calls: see [llmtest.WithSideCalls].
func Install(t testing.TB, m *rig.Machine, name Name, script llmtest.Script) Program {
	t.Helper()
	Need(t, name)
	s := name.setup()
	tools := toolsDir(t)
	installed := filepath.Join(tools, string(name), "node_modules", s.file)
	if _, err := os.Stat(installed); err != nil {
		t.Fatalf("%v; run make test-agents AGENTS=%s", err, name)
	}
	bin := filepath.Join(m.Root, "bin")
	p := Program{Path: filepath.Join(bin, s.command), API: llmtest.Start(t, s.format, llmtest.WithSideCalls(script))}
	p.API.AnyModel()
	rig.Must(t, os.MkdirAll(bin, 0o700))
	rig.Must(t, os.Symlink(installed, p.Path))

	m.Env = append(m.Env, "PATH="+strings.Join([]string{bin, filepath.Join(tools, "bin"), "/usr/bin", "/bin"}, ":"))
	m.Env = append(m.Env, s.env(p.API)...)
	if s.settings != nil {
		file, text := s.settings(m, p.API)
		path := filepath.Join(m.Home, file)
		rig.Must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		rig.Must(t, os.WriteFile(path, []byte(text), 0o600))
	}
	return p
}

func toolsDir(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	rig.Must(t, err)
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return filepath.Join(dir, ".tools", "agents")
}

// platform is this system, as npm names it.
func platform() string {
	return runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
}

func encode(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err) // The values are this package's own.
	}
	return string(data)
}
