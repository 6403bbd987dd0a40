package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"planroom/internal/agent/credentials"
	"planroom/internal/agent/fspath"
)

// cleanHome gives a test an empty home, and none of the variables that name a provider.
func cleanHome(t *testing.T) string {
	home := fspath.Resolve(t.TempDir())
	t.Setenv("HOME", home)
	for _, name := range []string{"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "PLANROOM_DATA"} {
		t.Setenv(name, "")
	}
	for _, p := range providers() {
		t.Setenv(p.keyVariable, "")
		t.Setenv(p.urlVariable, "")
	}
	return home
}

func TestBadModelFlagsAreRefusedBeforeAnythingStarts(t *testing.T) {
	blank := filepath.Join(t.TempDir(), "blank.md")
	if err := os.WriteFile(blank, []byte("\ufeff \r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	const local = "OPENAI_BASE_URL=http://127.0.0.1:1"
	for _, c := range []struct{ variable, flags, want string }{
		{local, "--model=small", "must be anthropic/NAME or openai/NAME"},
		{local, "--model=ollama/small", "set OPENAI_BASE_URL"},
		{local, "--model=openai/", "must be anthropic/NAME"},
		{local, "--model=", "must be anthropic/NAME"},
		{local, "--model=openai/a\x1bb", "one word"},
		{local, "--model=anthropic/small", "needs ANTHROPIC_API_KEY"},
		{"OPENAI_API_KEY=Bearer secret", "--model=openai/small", "OPENAI_API_KEY holds a space"},
		{"OPENAI_BASE_URL=me:secret@localhost:11434", "--model=openai/small", "OPENAI_BASE_URL must be a URL"},
		{local, "--model=openai/small --plan-prompt=" + blank, "blank.md: the file is empty"},
		{local, "--model=openai/small --plan-prompt=" + blank + ".gone", "no such file"},
		{local, "--model=openai/small --plan-prompt=", "needs the name of a file"},
		{local, "--plan-prompt=" + blank, "add --model"},
		{local, "--model-api=chat", "--model-api are for a model"},
		{local, "--model=openai/small --model-api=completions", "must be chat or responses"},
		{"ANTHROPIC_BASE_URL=http://127.0.0.1:1", "--model=anthropic/small --model-api=chat", "is for an openai/ model"},
		{local, "--model-context=64000", "are for a model"},
		{local, "--model=openai/small --model-context=4096", "must be at least 8192"},
	} {
		t.Run(c.want, func(t *testing.T) {
			home := cleanHome(t)
			name, value, _ := strings.Cut(c.variable, "=")
			t.Setenv(name, value)
			up := newUpCommand()
			up.SilenceErrors, up.SilenceUsage = true, true
			// Flags that pass fail at this address, and do not leave a server running.
			up.SetArgs(append(strings.Fields(c.flags), "--listen=127.0.0.1:-1"))
			err := up.ExecuteContext(t.Context())
			if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "secret") {
				t.Errorf("%s: got %v", c.flags, err)
			}
			if left, err := os.ReadDir(home); err != nil || len(left) > 0 {
				t.Errorf("the home folder holds %v (%v), want nothing", left, err)
			}
		})
	}
}

func TestAModelsNameMayHoldSlashes(t *testing.T) {
	cleanHome(t)
	t.Setenv("OPENAI_BASE_URL", "http://127.0.0.1:1/v1")
	if _, _, err := resolveModel("openai/maker/small:free"); err != nil {
		t.Error(err)
	}
}

func TestAPlanPromptReadsTheSameHoweverItWasSaved(t *testing.T) {
	path := filepath.Join(t.TempDir(), "prompt.txt")
	for _, saved := range []string{"a\nb", "\ufeffa\r\nb", "\xff\xfea\x00\r\x00\n\x00b\x00"} {
		if err := os.WriteFile(path, []byte(saved), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := readPlanPrompt(path); got != "a\nb" || err != nil {
			t.Errorf("%q reads as %q, %v", saved, got, err)
		}
	}
}

func TestTheDefaultDataFolderIsSecretBesideTheGivenOne(t *testing.T) {
	home := cleanHome(t)
	t.Chdir(home)
	data, _ := new(storeFlags).folder()
	tokens, _ := credentials.Dir()
	got := secretFolders("given")
	for _, want := range []string{filepath.Join(home, "given"), data, tokens} {
		if !slices.Contains(got, want) {
			t.Errorf("%s is not among %v", want, got)
		}
	}
}

func TestPlanFilesStayOutOfAWorkspaceThatIsTheHomeFolder(t *testing.T) {
	home := cleanHome(t)
	t.Setenv("TMPDIR", t.TempDir())
	if dir, err := modelStateDir(home); err != nil || fspath.Within(home, dir) {
		t.Errorf("got %q, %v", dir, err)
	}
}
