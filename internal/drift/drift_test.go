package drift

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"planroom/planmode"
)

// changed returns files with the given paths. One that ends in "=" has a namesake.
func changed(paths ...string) []planmode.FileChange {
	files := make([]planmode.FileChange, len(paths))
	for i, path := range paths {
		files[i].Path, files[i].Namesake = strings.CutSuffix(path, "=")
	}
	return files
}

func fenced(lines ...string) string { return "```\n" + strings.Join(lines, "\n") + "\n```\n" }

func TestWhatAPlanNames(t *testing.T) {
	// named and flagged are paths, parted by "|".
	for _, c := range []struct{ plan, named, flagged string }{
		{"Edit `options.go`.", "options.go=|auth/options.go", "options_test.go|auth/options.go=|my_options.go|options.go.bak"},
		{"Edit auth/options.go, then (cmd/main.go).", "auth/options.go=|x/auth/options.go=|cmd/main.go", "options.go|oauth/options.go|auth/cookie.go"},
		{"See `a.go:88`, b.go:3-9, c.go#L64-L118 and `./d.go#L1`; e.go's too?", "a.go|b.go|c.go|d.go|e.go", ""},
		{"**Edit a.go**, *b.go*, **c.go**, _d.go_, ~~e.go~~, my\\_f.go, __init__.py and @src/g.ts.", "a.go|b.go|c.go|d.go|e.go|my_f.go|__init__.py|src/g.ts", "xa.go|src/h.ts"},
		{"#### [NEW] bin/deploy", "bin/deploy", "bin/other"},
		{"**File:** schema.avsc", "db/schema.avsc", ""},
		{"[MODIFY] [README.md](file:///home/u/app/docs/README.md#L3)\nand file:///home/u/app/my%20main.go", "docs/README.md=|my main.go", "README.md="},
		{"Edit /home/u/app/README.md and /home/u/app/src/a.go.", "README.md=|src/a.go=", "docs/README.md=|lib/a.go"},
		{"In `/home/u/shop`, edit `/home/u/shop/web/css/` and a.go.", "web/css/a.css", "shop/models.py|web/a.js"},
		{"Edit `C:\\code\\app\\src\\a.cs` and src\\b.cs", "src/a.cs|src/b.cs", "src/c.cs"},
		{"[The guide](../docs/guide.md#top \"Guide\") and [it](<my docs/a b.md>)", "docs/guide.md|my docs/a b.md", "docs/other.md"},
		{"Edit repo/src/a.go and src/b.go", "src/a.go", "src/a.go=|b.go"},
		{"|File|Why|\r\n|--|--|\r\n|a.go|x|\r\n| `b/c.go` | y |\r\nd.go\r\n", "a.go|b/c.go|d.go", "b/d.py"},
		{"Change the Makefile and .gitignore, `configure` and `.myrc`, then build the README.", "Makefile|.gitignore|configure|.myrc|README.md", "build|docs/README.md="},
		{"Edit `my notes/it's done.md` and cafe\u0301.md, naïve.md", "my notes/it's done.md|café.md|nai\u0308ve.md", "my notes/other.md"},
		{"修改src/a.go和b.go，新建「文档/说明.md」。更新：src/说明.md中的内容（c.go）", "src/a.go|b.go|文档/说明.md|src/说明.md|c.go", "src/z.go|文档/其他.md"},
		{"Edit app/(shop)/[id]/page.tsx and `[slug].tsx`", "app/(shop)/[id]/page.tsx=|pages/[slug].tsx", "app/page.tsx=|app/(shop)/x.tsx"},

		{"Rework `internal/cli`, and views/parts/.", "internal/cli/a.go|internal/cli/x/b.go|web/views/parts/a.html|\"views/parts/\\351\"", "internal/client/a.go|views/a.html"},
		{"Tidy `src/` and `hooks/`.", "src/a/b.ts|web/hooks/a.ts", "packages/x/src/a.ts"},
		{"The code is in `src/` and `docs/`. Edit src/a.ts, src/b.ts, src/c.ts and docs/a.md.", "src/a.ts|docs/b.md", "src/d.ts"},
		{"In a.go, set `server`. Empty the `Legacy` folder.", "Legacy/a.js", "server/b.go"},
		{"Edit `src/**/*.css`, *.proto and `db/*`.", "src/a.css|src/x/a.css|api/a.proto|db/a.sql", "src/a.ts|x/src/a.css|db/x/a.sql"},
		{"Edit `src/{a, b}.{ts,css}` and lib/{x,y}/", "src/a.ts|src/b.css|lib/y/z.go", "src/c.ts|lib/z.go"},
		{"Add `src/<name>/index.ts`, src/{id}.md and `src/.../Main.java`", "src/x/index.ts=|src/1.md|src/a/b/Main.java=", "src/x/other.ts"},

		{fenced("shop/", "├── src/", "│   ├── index.ts  # and b.ts", "│   │", "│   └── new/", "└── Makefile"), "src/index.ts=|src/new/a.ts|Makefile=|b.ts", "src/other.ts|index.ts=|shop/a.ts"},
		{"src/\n|-- a/\n|   `-- x.go\n`-- ...", "src/a/x.go=", "src/a/y.go|src/z.go"},
		{fenced("web/", "  css/", "    a.css", "  b.js", "tools/"), "web/css/a.css=|web/b.js=|tools/x", "web/css/c.css|web/c.js"},
		{fenced("// src/a.ts", `import x from "src/lib"`, "const all = glob('**/*.ts')"), "src/a.ts", "src/lib/x.ts"},
		{fenced("mkdir -p db/seeds && ls web/css/", "echo hi > a.txt"), "db/seeds/a.sql|a.txt", "web/css/a.css"},

		{"Edit a.go. Run `go test ./...`, `go test ./auth/...`, again on `./auth/...`, and `pytest tests/unit/ tests/test_a.py`.", "tests/test_a.py", "b.go|auth/b.go|tests/unit/b.py"},
		{"Edit a.go, run go test -run X ./auth/jwt and then change web/css/.\n" + fenced(`pytest \`, "  tests/unit/"), "web/css/a.css", "auth/jwt/b.go|tests/unit/b.py"},
		{"Edit a.go in `.`, `./`, `..`, `/`, `*`, `**`, `**/*`, `*.*`, **bold** * and ./*", "", "b.go|x/b.go|bold|x/bold"},
		{"In a.go, serve `/api/v1`, /api/* and https://example.com/docs/b.md, as [this](https://example.com/c.md) does.", "", "api/v1/b.go|api/b.go|docs/b.md|c.md"},

		{"Add it to go.mod and web/package.json.", "go.sum=|web/yarn.lock=|package-lock.json", "tools/go.sum=|api/package-lock.json|Cargo.lock"},
		{"Edit tools/go.mod and crates/a/Cargo.toml.", "tools/go.sum=|Cargo.lock", "go.sum="},
	} {
		for want, paths := range map[planmode.Naming]string{planmode.NamedByPlan: c.named, planmode.NotNamed: c.flagged} {
			for path := range strings.FieldsFuncSeq(paths, func(r rune) bool { return r == '|' }) {
				if got := NewNamer()(c.plan, "", changed(path)); !slices.Equal(got, []planmode.Naming{want}) {
					t.Errorf("%s is %q, want %q, in:\n%s", path, got, want, c.plan)
				}
			}
		}
	}
}

func TestPlansThatNameNoFile(t *testing.T) {
	for _, plan := range []string{
		"",
		"Run `go test ./...` in `.` or `./`, on `*`. **Bold** and/or *not*, e.g. I/O, i.e. CI/CD, 24/7, etc.",
		"Use Node.js, `Next.js`, React/Vue.js, ASP.NET and Socket.IO v1.2.3, over HTTP/1.1 with Python 3.x.",
		"Call `fmt.Println`, `console.log`, `process.env`, `user.name`, `res.json()` and reply.json().",
		"Serve `/api/v1`, `GET /api/v1/users.json`, /openapi.json and `/users/{id}/` as `application/json`.",
		"See https://example.com/a/b.md, `https://example.com/c.md`, [d](https://example.com/d.md), example.com/e.html and localhost:8080/f.html.",
		"Import `net/http`, `@scope/pkg` and `github.com/a/b.go`, and merge `origin/main` or `feature/x`. Add test/lint jobs.",
		"Run `pytest tests/unit/`, `npm test -- src/a.test.ts` and go vet ./internal/cli. Update the README.",
		"Create: a new table. Files: none. Write `.md` files for the `auth` package.",
		fenced("cd web/", "./scripts/check.sh", "python manage.py migrate", "const body = reply.json", "use(page.html, 1)"),
		fenced("client", "  └── server", "      └── database"),
	} {
		if NamesFiles(plan) || NewNamer()(plan, plan, changed("a.go")) != nil {
			t.Errorf("names %v:\n%s", clearNames(plan), plan)
		}
	}
}

func clearNames(plan string) []string {
	var names []string
	for m := range mentions(plan) {
		if m.clear {
			names = append(names, m.path)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func TestTheStepComesFirstAndARenameGetsTheWeaker(t *testing.T) {
	const step = "Edit s.go, t.go and go.mod"
	files := changed("s.go", "p.go", "n.go", "go.sum", "s.go", "s.go", "p.go", "s.go", "n.go")
	for i, old := range []string{"t.go", "p.go", "s.go", "n.go", "s.go"} {
		files[4+i].Status, files[4+i].OldPath = planmode.FileRenamed, old
	}
	want := []planmode.Naming{"step", "plan", "no", "step", "step", "plan", "plan", "no", "no"}
	if got := NewNamer()("1. "+step+"\n2. Edit p.go", step, files); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestGlobsAndBraceListsAreBounded(t *testing.T) {
	var globs strings.Builder
	for i := range maxGlobs + 1 {
		fmt.Fprintf(&globs, "`d%d/*.go` ", i)
	}
	slow := strings.Repeat("a", 4000)
	for name, c := range map[string]struct {
		plan  string
		files []planmode.FileChange
	}{
		"many globs":   {globs.String(), changed("d0/a.go", fmt.Sprintf("d%d/a.go", maxGlobs))},
		"many choices": {"`" + strings.Repeat("{a,b}", 60) + ".go`", changed(strings.Repeat("a", 60)+".go", strings.Repeat("b", 60)+".go")},
		"many lists":   {"{a,b}.go " + strings.Repeat("{a,b}{a,b}{a,b} ", maxAllChoices/8) + "{c,d}.go", changed("a.go", "c.go")},
		"much work":    {"`*.go` `" + strings.Repeat("a*", 190) + ".c`", changed(slices.Concat([]string{"a.go"}, slices.Repeat([]string{slow + ".cc"}, 200), []string{"b.go"})...)},
	} {
		if got := NewNamer()(c.plan, "", c.files); got[0] != planmode.NamedByPlan || got[len(got)-1] != planmode.NotNamed {
			t.Errorf("%s: the first file is %q, and the last %q", name, got[0], got[len(got)-1])
		}
	}
}

func FuzzName(f *testing.F) {
	f.Add("[a](file:///home/u/a.go) `src/{a,b}/**` 修改a.go\n"+fenced("x/", "└── [id].ts"), "src/a/b.go")
	f.Fuzz(func(t *testing.T, plan, path string) {
		got := NewNamer()(plan, plan, changed(path))
		if NamesFiles(plan) != (len(got) == 1) || slices.Contains(got, planmode.NamedByPlan) {
			t.Errorf("a plan that is all one step gives %v", got)
		}
	})
}
