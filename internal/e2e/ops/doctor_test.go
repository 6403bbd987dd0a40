//go:build unix

package ops

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/e2e/rig"
	"planroom/internal/porttest"
)

// diagnosis is what a run of doctor printed.
type diagnosis struct {
	t    *testing.T
	text string
}

// diagnose runs doctor, and holds every run to its promises: it changes no file,
// shows no secret, and its exit status says whether it found a fault.
func diagnose(t *testing.T, m *rig.Machine, flags ...string) diagnosis {
	t.Helper()
	before := filesOf(t, m)
	p := m.Start(append([]string{"doctor"}, flags...)...)
	status, text := p.Wait(), p.Stdout()+p.Stderr()
	if faulty := strings.Contains(text, "FAULT"); faulty && status != 1 || !faulty && status != 0 {
		t.Errorf("doctor ended with %d:\n%s", status, text)
	}
	if regexp.MustCompile(`pr_[a-z]+_|hunter2|` + rig.AdminToken + "|" + regexp.QuoteMeta(llmtest.Key)).MatchString(text) {
		t.Errorf("doctor showed a secret:\n%s", text)
	}
	if diff := cmp.Diff(before, filesOf(t, m)); diff != "" {
		t.Errorf("doctor changed files:\n%s", diff)
	}
	return diagnosis{t, text}
}

// finds wants a line that begins with each pattern, and no faults but those.
func (d diagnosis) finds(patterns ...string) {
	d.t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(`(?m)^` + pattern).MatchString(d.text) {
			d.t.Errorf("no line matches %s:\n%s", pattern, d.text)
		}
	}
	if want := strings.Count(strings.Join(patterns, " "), "FAULT"); strings.Count(d.text, "FAULT") != want {
		d.t.Errorf("want %d faults:\n%s", want, d.text)
	}
}

func filesOf(t *testing.T, m *rig.Machine) map[string]string {
	files := map[string]string{}
	for _, root := range []string{m.Home, m.Work, filepath.Join(m.Root, "tmp")} {
		rig.Must(t, filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			data, _ := os.ReadFile(path) // empty for a folder
			files[path] = string(data)
			return err
		}))
	}
	return files
}

func TestDoctorOnAMachineWithNothingSetUp(t *testing.T) {
	t.Parallel()
	rig.Need(t, "git")
	m := rig.NewMachine(t)
	diagnose(t, m).finds(`- +server +no server`, `ok +git +git version`, `- +model`, `- +Claude Code`, `- +Codex`, `- +MCP hosts`,
		`No faults, but .*not set up`, ` +planroom +to start`, ` +planroom login --server URL`)
	diagnose(t, m, "--workspace", m.Home, "--acp", "sh --key hunter2").finds(`- +git .*home folder`, `ok +ACP agent`)

	m.Env = append(m.Env, "PATH="+m.Work)
	m.WriteFile(".mcp.json", "{")
	diagnose(t, m, "--acp", "absent").finds(`FAULT +git .*\n +Install git`, `FAULT +ACP agent .*Install it`, `- +MCP claude .*not checked`)
	diagnose(t, m, "--no-diff").finds(`- +git`)
}

func TestDoctorOnServersAndTokens(t *testing.T) {
	t.Parallel()
	m := rig.NewMachine(t)
	server := rig.NewMachine(t).Serve()
	token := server.Admin.NewAgent("Test agent").Token
	diagnose(t, m, "--server", server.URL, "--token", token).finds(`ok +server`, `ok +token`, `ok +socket`, `No faults\.$`)
	diagnose(t, m, "--server", server.URL).finds(`ok +server`, `FAULT +token +none.*\n.*planroom login`)
	diagnose(t, m, "--server", server.URL, "--token", token+"x").finds(`ok +server`, `FAULT +token .*does not know`, `- +socket`)
	diagnose(t, m, "--server", server.URL, "--token", rig.AdminToken).finds(`FAULT +token .*personal`, `ok +socket`)
	diagnose(t, m, "--server", server.URL+"/inbox", "--token", token).finds(`FAULT +server .*\n.*no path`)
	diagnose(t, m, "--server", "https://"+server.Addr, "--token", token).finds(`FAULT +server .*\n.*Write http://`)
	diagnose(t, m, "--server", "me:hunter2@127.0.0.1").finds(`FAULT +server .*not a server's URL`)
	diagnose(t, m, "--server", "http://127.0.0.1:"+porttest.Reserve(t)).finds(`FAULT +server .*\n.*planroom up`)
}

func TestDoctorOnServersThatAreNotAsTheyShouldBe(t *testing.T) {
	t.Parallel()
	const me = `{"name":"A\u001b[2J\nok","kind":"agent"}`
	refusal := func(code string) string { return `{"error":{"code":"` + code + `","message":"Not now."}}` }
	type reply struct {
		status int
		body   string
	}
	for want, replies := range map[string]map[string]reply{
		`FAULT +server .*within 5s`:        {},
		`FAULT +server .*as Planroom does`: {"me": {200, `{}`}, "readyz": {200, "{}"}},
		`FAULT +server +Not now`:           {"me": {200, me}, "readyz": {503, refusal("unavailable")}},
		`FAULT +socket .*502.*\n.*proxy`:   {"me": {200, me}, "readyz": {404, ""}, "ws": {502, ""}},
		`- +socket .*earlier release`:      {"me": {200, me}, "readyz": {200, "{}"}, "ws": {404, refusal("not_found")}},
		`ok +token .*<U\+001B>\[2J\n +ok`:  {"me": {200, me}, "readyz": {200, "{}"}, "ws": {404, refusal("not_found")}},
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if reply, ok := replies[filepath.Base(r.URL.Path)]; ok {
					http.Error(w, reply.body, reply.status)
					return
				}
				<-r.Context().Done()
			}))
			t.Cleanup(server.Close)
			diagnose(t, rig.NewMachine(t), "--server", server.URL, "--token", "hunter2").finds(want)
		})
	}
}

func TestDoctorOnAModelAndItsSandbox(t *testing.T) {
	t.Parallel()
	rig.Need(t, "bwrap")
	m, api := rig.NewMachine(t), llmtest.Start(t, llmtest.OpenAI, llmtest.Sequence())
	diagnose(t, m, "--model", "nobody/x").finds(`FAULT +flags +--model`)
	m.Env = append(m.Env, api.Env()...)
	diagnose(t, m, "--model", "openai/misspelt").finds(`FAULT +model .*check --model`)
	m.Env = append(m.Env, "PLANROOM_MODEL="+api.Model)
	diagnose(t, m).finds(`ok +model .*\n.*Chat Completions\.`, `ok +sandbox`)
	diagnose(t, m, "--model-api", "chatt").finds(`FAULT +flags +--model-api`)
	later := api.Play(llmtest.GPT56).Model
	diagnose(t, m, "--model", later).finds(`ok +model .*\n.*Responses API\.`)
	diagnose(t, m, "--model", later, "--model-api", "chat").finds(`ok +model .*\n.*cannot both reason and call tools`)

	m.Install("bwrap", "echo 'bwrap: setting up uid map: Permission denied'; exit 1")
	m.Env = append(m.Env, "OPENAI_API_KEY=hunter2")
	diagnose(t, m).finds(`FAULT +model .*check OPENAI_API_KEY`, `FAULT +sandbox .*\n.*apparmor_parser`)
	m.Env = append(m.Env, "PLANROOM_MODEL=")
	diagnose(t, m).finds(`- +sandbox`, `- +model`)
}

// connected returns a machine on which each of the given kinds of `planroom connect` has been run.
func connected(t *testing.T, kinds ...string) (*rig.Machine, *rig.Server) {
	t.Parallel()
	m, server := rig.NewMachine(t), rig.NewMachine(t).Serve()
	m.Install("claude", "echo 9.0.0")
	m.Install("codex", "echo 9.0.0")
	token := server.Admin.NewAgent("Test agent").Token
	for _, kind := range kinds {
		m.Exits(0, append(strings.Fields("connect "+kind), "--server", server.URL, "--token", token, "--check", "echo 'hunter2'")...)
	}
	return m, server
}

// edit replaces text in a file of the project, and returns a function that puts the file back.
func edit(t *testing.T, m *rig.Machine, name, old, replacement string) (restore func()) {
	text := rig.ReadFile(t, filepath.Join(m.Work, name))
	m.WriteFile(name, strings.ReplaceAll(text, old, replacement))
	return func() { m.WriteFile(name, text) }
}

func TestDoctorOnEditedSettings(t *testing.T) {
	m, _ := connected(t, "claude", "codex", "mcp cursor", "mcp codex")
	diagnose(t, m).finds(`ok +token`, `ok +Claude Code .*settings.local.json`, `ok +Claude Code +version 9.0.0`, `ok +Codex .*hooks.json`, `ok +MCP cursor`, `ok +MCP codex`)

	const claude, codex, cursor = ".claude/settings.local.json", ".codex/hooks.json", ".cursor/mcp.json"
	for _, c := range []struct{ file, old, replacement, want string }{
		{claude, `"onFailure"`, `"other"`, `Claude Code .*PreToolUse are .*\n.*connect claude`},
		{claude, `"timeout": `, `"timeout": 0.`, `Claude Code .*changed or out of date`},
		{claude, `"Stop"`, `"Other"`, `Claude Code .*for Stop are`},
		{claude, rig.Binary(t), "/gone/planroom", `Claude Code .*/gone/planroom, cannot be run`},
		{claude, `"hooks": {`, `"disableAllHooks": true, "hooks": {`, `Claude Code .*disableAllHooks`},
		{claude, `"hooks": {`, `"hooks" {`, `Claude Code .*\n +Correct the file`},
		{codex, "{\n  \"hooks\": {", "\ufeff{\"hooks\": {", `Codex .*byte order mark`},
		{cursor, rig.Binary(t), "/gone/planroom", `MCP cursor .*cannot be run\n.*connect mcp cursor`},
		{cursor, "http://", "https://", `MCP cursor .*no token is saved`},
		{".codex/config.toml", "required = true", "enabled = false", `MCP codex .*switched off`},
	} {
		restore := edit(t, m, c.file, c.old, c.replacement)
		diagnose(t, m).finds(`FAULT +` + c.want)
		restore()
	}
}

func TestDoctorOnWhatConnectedAgentsDependOn(t *testing.T) {
	m, server := connected(t, "claude", "claude --user --no-diff", "codex --user")
	m.Install("claude", "echo 2.1.0")
	m.Install("codex", `[ "$1" = features ] && echo 'hooks stable false' || echo 9.0.0`)
	server.Kill()
	diagnose(t, m).finds(
		`FAULT +server`, `FAULT +Claude Code .*local.json: it uses`, `FAULT +Claude Code .*settings.json: it uses`, `FAULT +Codex .*it uses`,
		`FAULT +Claude Code .*each set would run`, `FAULT +Claude Code .*2.1.0.*upgrade`, `FAULT +Codex .*features enable hooks`,
	)
}

func TestDoctorSendsATokenOnlyToItsOwnServer(t *testing.T) {
	m, server := connected(t, "claude", "mcp claude")
	var asked atomic.Int64
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { asked.Add(1) }))
	t.Cleanup(other.Close)
	m.Env = append(m.Env, "PLANROOM_TOKEN=hunter2")
	diagnose(t, m).finds(`FAULT +token`, `FAULT +Claude Code .*\n +token`, `ok +MCP claude`)

	edit(t, m, ".claude/settings.local.json", server.URL, other.URL)
	diagnose(t, m).finds(`FAULT +token`, fmt.Sprintf(`FAULT +Claude Code .*no token is saved for %s`, other.URL))
	if asked.Load() > 0 {
		t.Error("a server that only the project's file names was sent a request")
	}
}
