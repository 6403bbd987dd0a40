//go:build unix

package workspace_test

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os"
	"strings"
	"testing"
)

func noise(bytes int) string {
	data := make([]byte, bytes)
	_, _ = rand.Read(data)
	return string(data)
}

func TestCleanFilesAreNotCopied(t *testing.T) {
	t.Parallel()
	for name, prepare := range map[string]func(d desk) desk{
		"a repository": func(d desk) desk { d.init(); return d },
		"SHA-256":      func(d desk) desk { d.init("--object-format=sha256"); return d },
		"a subfolder":  func(d desk) desk { d.init(); return d.in("in") },
		"nested":       func(d desk) desk { d.in("in").init(); return d },
		"version 4":    func(d desk) desk { d.init(); d.git("update-index", "--index-version=4"); return d },
		"split":        func(d desk) desk { d.init(); d.git("update-index", "--split-index"); return d },
		"stale index":  func(d desk) desk { d.init(); d.touch("in/noise"); return d },
		"a worktree":   func(d desk) desk { d.init(); d.git("worktree", "add", "../linked"); return d.in("../linked") },
		"an odd name":  func(d desk) desk { d.in("in").init(); d.move("in", "a:\"b\n"); return d },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := prepare(newDesk(t, files{"in/a": "one\n", "in/noise": noise(100_000)}))
			from := d.take()
			for name := range d.tree() {
				if strings.HasSuffix(name, "a") {
					d.write(files{name: "two\n"})
					same(t, []string{"-one\n", "+two\n"}, linesOf(d.expect(from, "modified "+name+" +1 -1").Files[0]))
				}
			}
			if stored := d.stored(); stored > 20_000 {
				t.Fatalf("the store has %d bytes", stored)
			}
		})
	}
}

func TestASubmodulesFilesAreListedLikeAnyOthers(t *testing.T) {
	t.Parallel()
	d := newRepository(t, files{".gitignore": "*.txt\n", "../library/a.txt": "one\n", "../library/.gitignore": "*.o\n"})
	d.in("../library").init()
	d.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", d.path("../library"), "lib")
	from := d.take()
	d.write(files{"lib/a.txt": "two\n", "lib/b.txt": "new\n", "lib/b.o": ""})
	d.expect(from, "modified lib/a.txt +1 -1", "added lib/b.txt +1 -0")
}

func TestConvertedLineEndingsAreRecoveredOrWithheld(t *testing.T) {
	t.Parallel()
	crlf := "one\r\ntwo\r\n"
	d := newRepository(t, files{".gitattributes": "* text=auto\n", "edited": crlf, "touched": crlf, "to LF": crlf, "mixed": "one\r\ntwo\n"})
	from := d.take()
	d.write(files{"edited": "one\r\n2\r\n", "to LF": "one\ntwo\n", "mixed": "one\ntwo\r\n"})
	d.touch("touched")
	changes := d.expect(from, "modified edited +1 -1", "modified mixed unreadable", "modified to LF +2 -2")
	same(t, []string{" one\r\n", "-two\r\n", "+2\r\n"}, linesOf(changes.Files[0]))
}

func TestAFilteredBlobIsNotTakenForItsFile(t *testing.T) {
	t.Parallel()
	d := newDesk(t, files{".gitattributes": "*.up filter=upper\n", "a.up": "one\n", "touched.up": "one\n"})
	d.git("init", "-q")
	d.git("config", "filter.upper.clean", "tr a-z A-Z")
	d.commit()
	from := d.take()
	d.write(files{"a.up": "ONE\n"})
	d.touch("touched.up")
	same(t, []string{"-one\n", "+ONE\n"}, linesOf(d.expect(from, "modified a.up +1 -1").Files[0]))
}

// A filter that prints the pointer plays Git LFS.
func TestALargeFileStoragePointerIsNeverShown(t *testing.T) {
	t.Parallel()
	// The file is as long as its pointer would be with CRLF.
	text := strings.Repeat("x", 131)
	pointer := fmt.Sprintf("version https://git-lfs.github.com/spec/v1\noid sha256:%x\nsize %d\n", sha256.Sum256([]byte(text)), len(text))
	same(t, len(text), len(pointer)+3)
	d := newDesk(t, files{".gitattributes": "*.big filter=lfs\n", "edited.big": text, "touched.big": text, "../pointer": pointer})
	d.git("init", "-q")
	d.git("config", "filter.lfs.clean", "cat >/dev/null; cat ../pointer")
	d.commit()
	from := d.take()
	d.write(files{"edited.big": strings.ToUpper(text)})
	d.touch("touched.big")
	d.expect(from, "modified edited.big unreadable")
}

func TestEarlierBytesThatAreLostAreWithheld(t *testing.T) {
	t.Parallel()
	for name, lose := range map[string]func(d desk, object, other string){
		"pruned":   func(desk, string, string) {},
		"damaged":  func(d desk, object, _ string) { d.write(files{object: "x\x01damage"}) },
		"replaced": func(d desk, object, other string) { must(d.t, os.Link(d.path(other), d.path(object))) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newRepository(t, files{"a": "one\n", "b": "two\n"})
			objectOf := func(name string) string {
				id := d.git("rev-parse", ":"+name)
				return ".git/objects/" + id[:2] + "/" + id[2:]
			}
			from := d.take()
			d.remove(objectOf("a"))
			lose(d, objectOf("a"), objectOf("b"))
			d.write(files{"a": "new\n", "b": "new\n"})
			d.expect(from, "modified a unreadable", "modified b +1 -1")
		})
	}
}

func TestSnapshotsOutliveTheRepository(t *testing.T) {
	t.Parallel()
	d := newRepository(t, files{"a": "one\n", "b": "one more\n"})
	from := d.take()
	d.write(files{"a": "two\n"})
	d.expect(from, "modified a +1 -1")
	d.remove(".git")
	next := d.expect(from, "modified a +1 -1").Next
	d.write(files{"b": "two more\n"})
	d.expect(next, "modified b +1 -1")
}
