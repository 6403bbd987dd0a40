package drift

import (
	"fmt"
	"strings"
	"testing"

	"planroom/planmode"
)

func workspacePaths() []string {
	return []string{
		"README.md", "Makefile", "docs/README.md", "docs/my notes.md", "docs/cafe\u0301.md", "scripts/build",
		"src/cart.go", "src/api/util.go", "web/api/util.go", "web/app/[id].tsx",
	}
}

func TestResolveFindsOnlyTheFileThatIsMeant(t *testing.T) {
	for plan, want := range map[string]string{
		"Edit `src/cart.go`, then the Makefile.":                    "src/cart.go,Makefile",
		"**File:** ./src/cart.go:88":                                "src/cart.go",
		"[MODIFY] [it](file:///home/ana/shop/src/cart.go#L64-L118)": "src/cart.go",
		"See file:///home/ana/shop/src/cart.go#L4.":                 "src/cart.go",
		"[notes](../docs/my%20notes.md) and `docs/café.md`":         "docs/my notes.md,docs/cafe\u0301.md",
		"cart.go, twice: `src/cart.go`":                             "src/cart.go",
		"Update the README":                                         "README.md",
		"`src/{cart,gone}.go` and `[id].tsx`":                       "src/cart.go,web/app/[id].tsx",
		"```sh\nsh scripts/build\n```":                              "scripts/build",
		"`shop/README.md` and `~/shop/Makefile`":                    "README.md,Makefile",
		"Written elsewhere: `/Users/ben/code/src/cart.go`":          "src/cart.go",

		"`util.go` and `api/util.go` are two files each":      "",
		"`src/`, `src/*.go` and `docs`":                       "",
		"Run `build`":                                         "",
		"A new `lib/cart.go`, and `lib/src/cart.go`":          "",
		"`/home/ana/shop/new/src/cart.go`":                    "",
		"`/home/ana/other/src/cart.go` and `/etc/README.md`":  "",
		"`/Users/ben/code/README.md`":                         "",
		"https://example.com/src/cart.go is no file of ours.": "",
	} {
		var got []string
		for _, f := range Resolve(plan, "/home/ana/shop", workspacePaths()) {
			got = append(got, f.Path)
		}
		if strings.Join(got, ",") != want {
			t.Errorf("%q names %q, want %q", plan, got, want)
		}
	}
}

func TestLinksHaveTheirLines(t *testing.T) {
	var files []planmode.Attachment
	const plan = "`cart.go`, `src/api/util.go`, `util.go`, README, `docs/my notes.md`, /home/ana/shop/Makefile"
	for _, f := range Resolve(plan, "/home/ana/shop", workspacePaths()) {
		files = append(files, planmode.Attachment{Path: f.Path, Names: f.Names})
	}
	links := NewLinks(files)
	for _, c := range []struct {
		text, next string
		literal    bool
		want       string
	}{
		{"See cart.go.", "", false, "cart.go=src/cart.go 0-0"},
		{"(./src/cart.go:88), cart.go:3:14", "", false, "./src/cart.go:88=src/cart.go 88-88|cart.go:3:14=src/cart.go 3-3"},
		{"cart.go#L64-L118 or cart.go:9–7", "", false, "cart.go#L64-L118=src/cart.go 64-118|cart.go:9–7=src/cart.go 9-9"},
		{"At file:///home/ana/shop/Makefile#L2.", "", false, "file:///home/ana/shop/Makefile#L2=Makefile 2-2"},
		{"cart.go (lines 4 to 6)", "", false, "cart.go=src/cart.go 4-6"},
		{"cart.go", " (line 12)", true, "cart.go=src/cart.go 12-12"},
		{"cart.go: 12 tests", "", false, "cart.go=src/cart.go 0-0"},
		{"docs/my notes.md:5-6", "", true, "docs/my notes.md:5-6=docs/my notes.md 5-6"},
		{"docs/my%20notes.md#usage", "", true, "docs/my%20notes.md#usage=docs/my notes.md 0-0"},
		{"go vet src/cart.go", "", true, "src/cart.go=src/cart.go 0-0"},
		{"修改src/cart.go文件", "", false, "src/cart.go=src/cart.go 0-0"},
		{"the README.", "", false, "README=README.md 0-0"},
		// Only one util.go is attached, but the workspace has two.
		{"util.go, lib/cart.go, https://example.com/src/cart.go", "", false, ""},
	} {
		var got []string
		for _, l := range links.In(c.text, c.next, c.literal) {
			got = append(got, fmt.Sprintf("%s=%s %d-%d", c.text[l.From:l.To], l.Path, l.First, l.Last))
		}
		if strings.Join(got, "|") != c.want {
			t.Errorf("%q has %q, want %q", c.text, got, c.want)
		}
	}
}
