package drift

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"planroom/planmode"
)

// TestCorpus reads the plans that index.tsv lists, in the folder named by
// PLANROOM_TEST_PLANS or else among those that the reader of steps is tested
// with. None may name everything. With -v it lists what each clearly names.
func TestCorpus(t *testing.T) {
	dir := cmp.Or(os.Getenv("PLANROOM_TEST_PLANS"), filepath.Join("..", "markdown", "testdata", "plans"))
	read := func(name string) string {
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	strays := changed("stray.go", "src/stray.ts", "stray/index.ts=", "stray/README.md=")
	rows, naming := strings.Split(strings.TrimSpace(read("index.tsv")), "\n")[1:], 0
	for _, row := range rows {
		name, _, _ := strings.Cut(row, "\t")
		plan := read(name)
		if NamesFiles(plan) {
			naming++
		}
		t.Log(name, clearNames(plan))
		for i, got := range NewNamer()(plan, "", strays) {
			if got != planmode.NotNamed {
				t.Errorf("%s names %s", name, strays[i].Path)
			}
		}
	}
	t.Logf("%d of %d plans name files", naming, len(rows))
}
