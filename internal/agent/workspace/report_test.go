//go:build unix

package workspace_test

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"planroom/internal/agent/workspace"
	"planroom/internal/wire"
	"planroom/planmode"
)

func numbered(prefix string, lines int) string {
	var text strings.Builder
	for i := range lines {
		fmt.Fprintf(&text, "%s%d\n", prefix, i+1)
	}
	return text.String()
}

func TestAChangeHasItsVersionsAndHunks(t *testing.T) {
	t.Parallel()
	d := newRepository(t, files{"old/name": numbered("", 20), "becomes a link": "text\n", "script": "run\n", "in/script": ""})
	idOf := func(revision string) string { return d.git("rev-parse", revision) }
	from := d.take()
	d.remove("old")
	d.remove("becomes a link")
	must(t, os.Symlink("script", d.path("becomes a link")))
	must(t, os.Chmod(d.path("script"), 0o755))
	d.write(files{"new/name": strings.Replace(numbered("", 20), "10\n", "ten\n", 1)})
	d.commit()

	file, script := planmode.ModeFile, idOf(":script")
	same(t, []planmode.FileChange{{
		ChangedFile: planmode.ChangedFile{Path: "becomes a link", Status: planmode.FileModified, Additions: 1, Deletions: 1},
		Edits: []planmode.Edit{
			{From: planmode.Version{Mode: file, ID: idOf("HEAD~:becomes a link")}, Hunks: []planmode.Hunk{{Old: 1, New: 1, Lines: []string{"-text\n"}}}},
			{To: planmode.Version{Mode: planmode.ModeLink, ID: idOf(":becomes a link")}, Hunks: []planmode.Hunk{{Old: 1, New: 1, Lines: []string{"+script"}}}},
		},
	}, {
		ChangedFile: planmode.ChangedFile{Path: "new/name", OldPath: "old/name", Status: planmode.FileRenamed, Additions: 1, Deletions: 1},
		Edits: []planmode.Edit{{
			From: planmode.Version{Mode: file, ID: idOf("HEAD~:old/name")}, To: planmode.Version{Mode: file, ID: idOf(":new/name")},
			Hunks: []planmode.Hunk{{Old: 7, New: 7, Lines: []string{" 7\n", " 8\n", " 9\n", "-10\n", "+ten\n", " 11\n", " 12\n", " 13\n"}}},
		}},
	}, {
		ChangedFile: planmode.ChangedFile{Path: "script", Status: planmode.FileModified},
		Edits:       []planmode.Edit{{From: planmode.Version{Mode: file, ID: script}, To: planmode.Version{Mode: planmode.ModeExecutable, ID: script}}},
		Namesake:    true,
	}}, d.compare(from).Files)
}

func TestSecretsAreListedWithoutContentOrID(t *testing.T) {
	t.Parallel()
	// The header is split so that this file does not look like a secret itself.
	key := "-----BEGIN OPENSSH PRIVATE" + " KEY-----\nAAAA\n"
	secrets := files{"key in.txt": key, "token in.txt": "T=pr_agent_" + wire.NewID() + "_" + strings.Repeat("a2", 13), "was a key": "no more\n"}
	for _, name := range []string{
		".env", "in/.env.local", "prod.env", "tls.PEM", "a.key", "id_rsa", "id_ed25519_sk", ".netrc", ".npmrc", ".pypirc", ".aws/credentials",
		"credentials.json", ".git-credentials", "a.jks", "a.p12", "terraform.tfstate", "terraform.tfstate.backup", ".kube/config",
	} {
		secrets[name] = name
	}
	plain := files{"certificate.txt": "-----BEGIN CERTIFICATE-----\n", "manual.md": "pr_agent_ID_RANDOM"}
	for _, name := range []string{".env.example", ".env.local.sample", ".env.template", "id_rsa.pub", "credentials.go", "secret.go", "key.go", ".env.d/README"} {
		plain[name] = name
	}
	d := newDesk(t, files{"was a key": key, "old/.env": numbered("A=", 9), "to hide": numbered("B=", 9)})
	from := d.take()
	d.write(secrets)
	d.write(plain)
	d.move("old/.env", "moved out")
	d.move("to hide", "moved.pem")
	secrets["moved out"], secrets["moved.pem"] = "", ""

	changes := d.compare(from)
	same(t, len(secrets)+len(plain), len(changes.Files))
	for _, f := range changes.Files {
		_, secret := secrets[f.Path]
		e := f.Edits[0]
		if secret != (f.Withheld == planmode.WithheldSecret) || secret != (e.Hunks == nil) || secret != (e.From.ID+e.To.ID == "") {
			t.Errorf("%s: secret is %v, but got %+v", f.Path, secret, f)
		}
	}
}

func TestLargeAndBinaryContentIsWithheld(t *testing.T) {
	t.Parallel()
	large := strings.Repeat("a line\n", workspace.MaxShownBytes/7+1)
	d := newDesk(t, files{"large": large})
	from := d.take()
	d.write(files{"large": large + "x\n", "late NUL": numbered("", 5000) + "\x00", "latin": "caf\xe9\n", "long": numbered("", 50_000)})
	changes := d.expect(from, "modified large size", "added late NUL binary", "added latin binary", "added long size")
	same(t, 50_000, changes.Files[3].Additions)
}

func TestHunksStopOnceTheDiffIsFull(t *testing.T) {
	t.Parallel()
	d := newDesk(t, nil)
	from := d.take()
	var want []string
	for i := range 20 {
		name := fmt.Sprintf("%02d", i)
		d.write(files{name: strings.Repeat("x", 250_000) + "\n"})
		want = append(want, "added "+name+map[bool]string{true: " +1 -0", false: " size"}[i*250_000 < planmode.MaxDiffBytes])
	}
	d.expect(from, want...)
}

func TestLinesThatTakeTooLongToCompareAreWithheld(t *testing.T) {
	d := newDesk(t, files{"a": "one\n"})
	from := d.take()
	d.write(files{"a": "two\n"})
	t.Setenv("PATH", wrapGit(t, `[ "$2" != diff-tree ] || exec sleep 60; exec "$git" "$@"`))
	d.store.Limits.Time = 6 * time.Second
	d.expect(from, "modified a size")
}

func TestAHugeFileIsListedAndNotCopied(t *testing.T) {
	t.Parallel()
	d := newDesk(t, files{"edited": noise(20_000), "moved": noise(20_000), "touched": noise(20_000), "vast": ""})
	d.store.Limits = workspace.Limits{FileBytes: 10_000, Bytes: 100_000}
	must(t, os.Truncate(d.path("vast"), 1<<40))
	from := d.take()
	d.expect(from)
	d.editInSecret("edited", noise(20_000))
	d.move("moved", "there")
	d.touch("touched")
	must(t, os.Truncate(d.path("vast"), 1<<41))
	d.expect(from, "modified edited size", "renamed there from moved size", "modified vast size")
	if stored := d.stored(); stored > 10_000 {
		t.Fatalf("the store has %d bytes", stored)
	}
}

func TestLinksAreNotFollowed(t *testing.T) {
	t.Parallel()
	d := newRepository(t, files{"in/a": "one\n", "../outside/a": "private\n", "../outside/rules": "*\n"})
	must(t, os.Symlink("../outside/rules", d.path(".gitignore")))
	from := d.take()
	d.remove("in")
	must(t, os.Symlink("../outside", d.path("in")))
	d.write(files{"new": ""})
	changes := d.expect(from, "added in +1 -0", "deleted in/a +0 -1", "added new +0 -0")
	same(t, []string{"+../outside"}, linesOf(changes.Files[0]))
}

func TestFIFOsAndSocketsAreListedAndNeverRead(t *testing.T) {
	t.Parallel()
	d := newRepository(t, files{"a": "one\n", ".git/info/other": ""})
	d.remove(".git/index")
	for _, name := range []string{"old", ".gitignore", ".git/info/exclude", ".git/index"} {
		must(t, syscall.Mkfifo(d.path(name), 0o600))
	}
	from := d.take()
	d.touch("old")
	d.remove("a")
	must(t, syscall.Mkfifo(d.path("a"), 0o600))
	socket, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	must(t, err)
	defer func() { _ = syscall.Close(socket) }()
	// A socket's address is too short for a test's folder.
	short, err := os.MkdirTemp("", "")
	must(t, err)
	defer func() { _ = os.RemoveAll(short) }()
	must(t, syscall.Bind(socket, &syscall.SockaddrUnix{Name: short + "/s"}))
	must(t, os.Rename(short+"/s", d.path("socket")))
	d.expect(from, "modified a unreadable", "added socket unreadable")
}

func TestWhatCannotBeReadDoesNotGoMissing(t *testing.T) {
	if os.Geteuid() == 0 { // root can read anything
		must(t, syscall.Seteuid(65534))
		t.Cleanup(func() { must(t, syscall.Seteuid(0)) })
	}
	d := newDesk(t, files{"a": "one\n", "always/b": "one\n", "open/c": "one\n", "never": ""})
	shut := func(name string) {
		must(t, os.Chmod(d.path(name), 0))
		t.Cleanup(func() { must(t, os.Chmod(d.path(name), 0o700)) })
	}
	shut("always")
	shut("never")
	from := d.take()
	d.write(files{"new/d": ""})
	shut("a")
	shut("new")
	next := d.expect(from, "modified a unreadable", "added new unreadable").Next

	shut("open")
	changes, err := d.tryCompare(next)
	refused(t, err, `the folder "open" could not be read`)
	d.expect(changes.Next)
}
