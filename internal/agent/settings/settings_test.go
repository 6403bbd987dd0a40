package settings_test

import (
	"encoding/binary"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"planroom/internal/agent/claude"
	"planroom/internal/agent/settings"
	"planroom/internal/textfile"
)

var command = settings.Command{Agent: claude.Settings(), Program: "/opt/my tools/planroom", Server: "https://plans.example"}

// lived has what a rewrite through a map would lose: order, spacing, escapes and big numbers.
const lived = `{
	"zeta": 12345678901234567890.0,
	"hooks": {
		"Stop": [
			{ "hooks": [{"type": "command", "command": "other hook claude && say 'planroom hook claude'"}] }
		],
		"Unknown": [{"hooks": [{"type": "command", "command": "other hook claude"}]}, 7]
	},
	"alpha": {"caf\u00e9": "<é>", "hooks": []}
}
`

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func write(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "settings.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func inUTF16(order binary.AppendByteOrder, text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func read(path string) string { return string(must(os.ReadFile(path))) }

func add(path string, c settings.Command) bool { return must(must(settings.Open(path)).Add(c)) }
func remove(path string) bool                  { return must(must(settings.Open(path)).Remove(command)) }

// checkHooks reads the file as Claude Code would, and wants each entry there once.
func checkHooks(t *testing.T, path string, c settings.Command) {
	t.Helper()
	text, _, err := textfile.Decode([]byte(read(path)))
	var file struct{ Hooks map[string][]json.RawMessage }
	if err != nil || json.Unmarshal([]byte(text), &file) != nil {
		t.Fatalf("cannot read %q: %v", text, err)
	}
	for _, want := range c.Agent.Entries {
		var got []settings.Entry
		for _, raw := range file.Hooks[want.Event] {
			var group struct {
				Matcher string
				Hooks   []struct {
					settings.Entry
					Type, Command string
				}
			}
			if err := json.Unmarshal(raw, &group); err != nil {
				t.Fatal(err)
			}
			for _, h := range group.Hooks {
				if h.Type == "command" && h.Command == c.String() && group.Matcher == "" {
					h.Event = want.Event
					got = append(got, h.Entry)
				}
			}
		}
		if diff := cmp.Diff([]settings.Entry{want}, got); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
}

func TestAddingAndRemovingGivesBackTheSameBytes(t *testing.T) {
	for name, original := range map[string]string{
		"empty object": "{}\n",
		"one line":     `{"model":"opus","env":{"A":"1"}}`,
		"lived in":     lived,
		"CRLF":         strings.ReplaceAll(lived, "\n", "\r\n"),
		"BOM":          "\ufeff" + lived,
		"UTF-16":       inUTF16(binary.LittleEndian, "\ufeff"+lived),
	} {
		t.Run(name, func(t *testing.T) {
			path := write(t, original)
			if !add(path, command) {
				t.Fatal("nothing was added")
			}
			checkHooks(t, path, command)
			added := read(path)
			if name == "CRLF" && strings.Count(added, "\n") != strings.Count(added, "\r\n") {
				t.Errorf("line endings are mixed: %q", added)
			}
			if add(path, command) || read(path) != added {
				t.Error("adding again changed the file")
			}
			if !remove(path) || remove(path) {
				t.Error("the first removal should change the file, and the second not")
			}
			if diff := cmp.Diff(original, read(path)); diff != "" {
				t.Errorf("(-before +after):\n%s", diff)
			}
		})
	}
}

func TestHooksOfAnotherPlanroomAreReplaced(t *testing.T) {
	path := write(t, lived)
	add(path, settings.Command{Agent: claude.Settings(), Program: "/old 'place'/planroom.exe", Server: "http://[::1]:7526"})
	add(path, command)
	checkHooks(t, path, command)
	if text := read(path); strings.Contains(text, "old") {
		t.Errorf("the old hooks remain:\n%s", text)
	}
}

func TestHooksThatWereAddedLaterStay(t *testing.T) {
	const mine, theirs = `{"type":"command","command":"planroom hook claude"}`, `{"type":"command","command":"lint"}`
	path := write(t, `{"hooks":{"Stop":[{"hooks":[`+mine+`, `+theirs+`,`+mine+`]}]}}`)
	remove(path)
	if got, want := read(path), `{"hooks":{"Stop":[{"hooks":[`+theirs+`]}]}}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}

	path = write(t, "{}")
	add(path, command)
	later := strings.Replace(read(path), "\n    ]", `,{"hooks":[`+theirs+`]}]`, 1)
	if path = write(t, later); add(path, command) || read(path) != later {
		t.Error("connecting again moved hooks that were in place")
	}
}

func TestABrokenFileIsRefusedWithTheCause(t *testing.T) {
	for text, cause := range map[string]string{
		"{\n  \"a\": 1,\n}":                 "not valid JSON: line 3",
		"{\n  // why\n}":                    "not valid JSON: line 2",
		`{"a":`:                             "unexpected EOF",
		`{} {}`:                             "not valid JSON",
		`[]`:                                "not an object",
		`{"hooks":[]}`:                      `"hooks" is not an object`,
		`{"hooks":{"Stop":{}}}`:             `"Stop" is not a list`,
		`{"hooks":{},"hooks":{}}`:           `"hooks" twice`,
		`{"hooks":{"Stop":[],"Stop":[]}}`:   `"Stop" twice`,
		"{\"a\":\"caf\xe9\"}":               "not valid UTF-8",
		inUTF16(binary.LittleEndian, lived): "without a byte order mark",
		inUTF16(binary.BigEndian, "\ufeff"+lived): "no agent loads",
		strings.Repeat(" ", 3<<20):                "larger than 2 MiB",
	} {
		path := write(t, text)
		if _, err := settings.Open(path); err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), path) {
			t.Errorf("%.40q: got %v, want the path and %q", text, err, cause)
		}
	}
	if _, err := settings.Open(t.TempDir()); err == nil || !strings.Contains(err.Error(), "not a regular file") {
		t.Errorf("a folder: %v", err)
	}
}

func TestAMissingOrBlankFileIsMadeOnlyToAdd(t *testing.T) {
	missing := filepath.Join(t.TempDir(), ".claude", "settings.local.json")
	if remove(missing) {
		t.Error("removing wrote a file")
	}
	for _, path := range []string{missing, write(t, " \n")} {
		add(path, command)
		checkHooks(t, path, command)
	}
}

func TestALinkAndAModeAreKept(t *testing.T) {
	target, link := write(t, lived), filepath.Join(t.TempDir(), "settings.json")
	if err := os.Symlink(target, link); err != nil {
		t.Fatal(err)
	}
	if err := os.Chmod(target, 0o664); err != nil {
		t.Fatal(err)
	}
	add(link, command)
	checkHooks(t, target, command)
	if mode := must(os.Stat(target)).Mode(); mode != 0o664 || must(os.Readlink(link)) != target {
		t.Errorf("the mode is %v", mode)
	}

	if err := os.Chmod(target, 0o444); err != nil {
		t.Fatal(err)
	}
	if _, err := must(settings.Open(link)).Remove(command); err == nil || !strings.Contains(err.Error(), "read-only") {
		t.Errorf("a read-only file: %v", err)
	}
	checkHooks(t, target, command)

	if err := os.Remove(target); err != nil {
		t.Fatal(err)
	}
	if _, err := settings.Open(link); err == nil || !strings.Contains(err.Error(), "cannot be followed") {
		t.Errorf("a link to nothing: %v", err)
	}
}
