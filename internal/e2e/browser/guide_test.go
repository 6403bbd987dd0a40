package browser

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/internal/porttest"
)

// guide is a page of the manual that a test follows as a reader would. The test
// fails unless it has run each of the page's commands, seen each output, and used
// each word in bold, which the guides keep for what is on the screen.
type guide struct {
	t    *testing.T
	text string
	// server is the address that stands for the guide's own.
	server string
	// blocks are the fenced blocks that are still ahead, each as its language and its text.
	blocks [][2]string
	unused []string
}

func follow(t *testing.T, page string) *guide {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(manual, page))
	if err != nil {
		t.Fatal(err)
	}
	g := &guide{t: t, server: "http://127.0.0.1:" + porttest.Reserve(t)}
	g.text = strings.NewReplacer("http://127.0.0.1:7526", g.server, "https://planroom.example.com", g.server).Replace(string(data))
	for _, block := range regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)\n```$").FindAllStringSubmatch(g.text, -1) {
		g.blocks = append(g.blocks, [2]string{block[1], block[2]})
	}
	for _, bold := range regexp.MustCompile(`\*\*(.+?)\*\*`).FindAllStringSubmatch(g.text, -1) {
		g.unused = append(g.unused, bold[1])
	}
	t.Cleanup(func() {
		if !t.Failed() && len(g.blocks)+len(g.unused) > 0 {
			t.Errorf("%s was not followed in full: %q and %q are left", page, g.blocks, g.unused)
		}
	})
	return g
}

// machine returns a computer whose project is the folder shop, and whose server listens where the guide says.
func (g *guide) machine() *rig.Machine {
	g.t.Helper()
	m := rig.NewMachine(g.t)
	m.Work = filepath.Join(m.Home, "shop")
	if err := os.Mkdir(m.Work, 0o700); err != nil {
		g.t.Fatal(err)
	}
	m.Env = append(m.Env, "PLANROOM_LISTEN="+strings.TrimPrefix(g.server, "http://"))
	return m
}

func (g *guide) next(language string) string {
	g.t.Helper()
	if len(g.blocks) == 0 || g.blocks[0][0] != language {
		g.t.Fatalf("the guide's next block is not %s: %q", language, g.blocks)
	}
	block := g.blocks[0][1]
	g.blocks = g.blocks[1:]
	return block
}

// builds passes over a block that compiles Planroom, since the test has the binary already.
func (g *guide) builds() {
	g.t.Helper()
	if block := g.next("sh"); !strings.HasPrefix(block, "go ") {
		g.t.Fatalf("this does not build Planroom: %s", block)
	}
}

// start runs the next block of commands. The last replaces the shell, so that signals reach it.
func (g *guide) start(m *rig.Machine) *rig.Process {
	g.t.Helper()
	lines := strings.Split(g.next("sh"), "\n")
	lines[len(lines)-1] = "exec " + lines[len(lines)-1]
	script := `PATH="$PATH:$0"; exec 2>&1; ` + strings.Join(lines, "\n")
	return m.Run(exec.Command("sh", "-ec", script, filepath.Dir(rig.Binary(g.t))))
}

// run is start for commands that must succeed before the reader goes on.
func (g *guide) run(m *rig.Machine) *rig.Process {
	g.t.Helper()
	p := g.start(m)
	g.exits(p, 0)
	return p
}

func (g *guide) exits(p *rig.Process, want int) {
	g.t.Helper()
	if status := p.Wait(); status != want {
		g.t.Fatalf("exit status %d, want %d:\n%s", status, want, p.Stdout())
	}
}

// prints waits for the next block of output, in which … stands for any part of a line.
func (g *guide) prints(p *rig.Process) {
	g.t.Helper()
	p.Await("(?m)^" + strings.ReplaceAll(regexp.QuoteMeta(g.next("text")), "…", ".+") + "$")
}

// bold returns words that the guide must have in bold.
func (g *guide) bold(words string) string {
	g.t.Helper()
	g.says("**" + words + "**")
	g.unused = slices.DeleteFunc(g.unused, func(other string) bool { return other == words })
	return words
}

func (g *guide) says(words string) string {
	g.t.Helper()
	if !strings.Contains(g.text, words) {
		g.t.Fatalf("the guide does not say %q", words)
	}
	return words
}

// press clicks controls that the guide names, one after another. A reader goes by
// the words on the screen, so a name that only a screen reader speaks will not do.
func (g *guide) press(p *tab, controls ...string) {
	g.t.Helper()
	for _, words := range controls {
		p.sees(g.bold(words))
		p.click(words)
	}
}

// signIn opens a sign-in link on a new device, whose reader has not chosen to keep the conversation open.
func (g *guide) signIn(browser *chromium, width int64, link string) *tab {
	g.t.Helper()
	p := browser.newDevice(g.server)
	p.beforeEachPage(`try { localStorage.removeItem("conversation") } catch {}`)
	p.resize(width)
	p.open(link)
	g.press(p, "Sign in")
	p.link("live")
	return p
}

func printedLink(server *rig.Process) string { return server.Await(`Sign in: (\S+)\s`) }
