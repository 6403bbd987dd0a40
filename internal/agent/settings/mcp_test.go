package settings_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"

	"planroom/internal/agent/settings"
)

// mcpSettings is a host's file in a test's folder.
type mcpSettings struct {
	t    *testing.T
	host settings.MCPHost
	path string
}

func newMCPSettings(t *testing.T, host, text string) mcpSettings {
	hosts := settings.MCPHosts()
	s := mcpSettings{t, hosts[slices.IndexFunc(hosts, func(h settings.MCPHost) bool { return h.Name == host })], filepath.Join(t.TempDir(), "servers")}
	if err := os.WriteFile(s.path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return s
}

func (s mcpSettings) text() string {
	data, err := os.ReadFile(s.path)
	if err != nil {
		s.t.Fatal(err)
	}
	return string(data)
}

// edit adds the server with the flags, or removes it if there are none.
func (s mcpSettings) edit(flags ...string) (bool, error) {
	file, err := settings.OpenMCP(s.host, s.path)
	switch {
	case err != nil:
		return false, err
	case flags == nil:
		return file.Remove()
	}
	return file.Add(settings.MCPServer{Program: "/opt/my tools/planroom", Flags: flags, Env: map[string]string{"XDG_CONFIG_HOME": "/config"}})
}

func (s mcpSettings) expectEdit(changes bool, flags ...string) {
	s.t.Helper()
	if changed, err := s.edit(flags...); err != nil || changed != changes {
		s.t.Fatalf("changed = %t (%v), want %t, in:\n%s", changed, err, changes, s.text())
	}
}

// entry reads Planroom's as the host would.
func (s mcpSettings) entry() map[string]any {
	s.t.Helper()
	var file struct {
		Servers, MCPServers map[string]map[string]any
		Codex               map[string]map[string]any `toml:"mcp_servers"`
	}
	data := []byte(strings.TrimPrefix(s.text(), "\ufeff"))
	var err error
	if s.host.Name == "codex" {
		err = toml.Unmarshal(data, &file)
	} else {
		if s.host.Name != "claude" {
			data, _ = hujson.Standardize(append(data, '\n'))
		}
		err = json.Unmarshal(data, &file)
	}
	if err != nil {
		s.t.Fatalf("%v in:\n%s", err, s.text())
	}
	return map[string]map[string]map[string]any{"claude": file.MCPServers, "cursor": file.MCPServers, "vscode": file.Servers, "codex": file.Codex}[s.host.Name]["planroom"]
}

func TestAnMCPServerComesAndGoesAndLeavesTheFileAsItWas(t *testing.T) {
	const commented = `// Ours.
{
	/* block */
	"inputs": [],
	"servers": {
		// The first.
		"a": {"command": "a", "args": ["//not", "a /* comment"]} // after it
		// "planroom": {}
	}
}
// The end.`
	const config = `# Mine.
model = "m"  # aligned
note = """
[mcp_servers.planroom]
command = "only text"
"""

[mcp_servers.planroom-old]
command = "a"
# The end.
`
	for name, c := range map[string]struct{ host, text string }{
		"empty object":           {"claude", "{}\n"},
		"other keys":             {"claude", "{\n    \"n\": 1e3,\n    \"s\": \"\\u00e9<\"\n}"},
		"one line":               {"cursor", `{"mcpServers":{"a":{"url":"u"}},"b":1}`},
		"comments":               {"vscode", commented},
		"CRLF and a mark":        {"vscode", "\ufeff" + strings.ReplaceAll(commented, "\n", "\r\n")},
		"trailing commas":        {"vscode", "{\n  \"servers\": {\n    \"a\": {}, // x\n  },\n}\n"},
		"only a comment":         {"vscode", "{\n  \"servers\": {\n    // none yet\n  }\n}\n"},
		"empty TOML":             {"codex", ""},
		"TOML":                   {"codex", config},
		"TOML, unended":          {"codex", "a = 1"},
		"TOML in CRLF":           {"codex", "\ufeff" + strings.ReplaceAll(config, "\n", "\r\n")},
		"TOML with a heading":    {"codex", "[mcp_servers]\na = { command = \"a\" }\n\n\n"},
		"TOML with a dotted key": {"codex", "mcp_servers.a.command = \"a\"\n"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newMCPSettings(t, c.host, c.text)
			const check = "test \"$(cat 'a\\b')\" = é &&\ntrue"
			s.expectEdit(false)
			s.expectEdit(true, "--no-diff")
			s.expectEdit(true, "--check", check)
			s.expectEdit(false, "--check", check)
			e := s.entry()
			if diff := cmp.Diff([]any{"/opt/my tools/planroom", []any{"mcp", "--check", check}, map[string]any{"XDG_CONFIG_HOME": "/config"}},
				[]any{e["command"], e["args"], e["env"]}); diff != "" {
				t.Error(diff)
			}
			s.expectEdit(true)
			if diff := cmp.Diff(c.text, s.text()); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestAnMCPEntryKeepsWhatWasAddedToItAndGoesFromAmongOthers(t *testing.T) {
	for host, c := range map[string]struct{ text, removed string }{
		"vscode": {
			"{\"servers\": {\n  \"a\": {}, // of a\n  \"planroom\": {\"args\": [\"mcp\"], \"mine\": true, \"env\": {\"A\": \"b\"}},\"z\": {}\n}}",
			"{\"servers\": {\n  \"a\": {}, // of a\n\"z\": {}\n}}",
		},
		"codex": {
			"a = 1\n\n[mcp_servers.\"planroom\"]\nargs = [\n  \"mcp\",\n]\nmine = true\n\n# Of z.\n[z]\nb = 2\n\n[mcp_servers.planroom.env]\nA = \"b\"\n",
			"a = 1\n\n# Of z.\n[z]\nb = 2\n",
		},
	} {
		t.Run(host, func(t *testing.T) {
			s := newMCPSettings(t, host, c.text)
			s.expectEdit(true, "--no-diff")
			e := s.entry()
			if diff := cmp.Diff([]any{true, map[string]any{"A": "b", "XDG_CONFIG_HOME": "/config"}}, []any{e["mine"], e["env"]}); diff != "" {
				t.Error(diff)
			}
			s.expectEdit(true)
			if diff := cmp.Diff(c.removed, s.text()); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestAHostsFileThatCannotBeEditedSafelyIsLeftAlone(t *testing.T) {
	for _, c := range []struct{ host, text, cause string }{
		{"vscode", "{\n\"servers\": }", "not valid JSON: line 2"},
		{"claude", "{} // no", "has a comment"},
		{"cursor", "[]", "not an object"},
		{"cursor", `{"mcpServers": []}`, `"mcpServers" is not an object`},
		{"cursor", `{"mcpServers": {}, "mcpServers": {}}`, "twice"},
		{"cursor", `{"mcpServers": {"planroom": {"url": "u"}}}`, "does not run `planroom mcp`"},
		{"cursor", "\xff\xfe{\x00}\x00", "UTF-16"},
		{"codex", "a = 1\nb =\n", "not valid TOML: line 2"},
		{"codex", "mcp_servers = 1\n", "not a table"},
		{"codex", "mcp_servers = { a = { command = \"a\" } }\n", "write each server as a table"},
		{"codex", "a = 1\n", "read-only"},
	} {
		s := newMCPSettings(t, c.host, c.text)
		if c.cause == "read-only" {
			if err := os.Chmod(s.path, 0o400); err != nil {
				t.Fatal(err)
			}
		}
		if _, err := s.edit("--no-diff"); err == nil || !strings.Contains(err.Error(), c.cause) || s.text() != c.text {
			t.Errorf("%q became %q with the error %v, want one about %q", c.text, s.text(), err, c.cause)
		}
	}
}
