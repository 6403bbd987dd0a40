package backup_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"planroom/internal/backup"
	"planroom/internal/store"
)

const firstLine = `{"planroom_backup":1,"store_format":1}` + "\n"

// seal gives lines the end that makes their checksum right.
func seal(lines string) string {
	return fmt.Sprintf("%s{\"end\":{\"sha256\":\"%x\"}}\n", lines, sha256.Sum256([]byte(lines)))
}

// refusal returns the error of an import, which must not have got as far as the store.
func refusal(t *testing.T, file string) error {
	t.Helper()
	_, err := backup.Import(t.Context(), strings.NewReader(file), func() (store.Store, error) {
		t.Fatalf("the store was opened for %q", file)
		return nil, errors.ErrUnsupported
	})
	return err
}

func TestAnyDamageIsRefusedBeforeTheStoreIsOpened(t *testing.T) {
	file := export(t, filled(t))
	for i := range len(file) - 1 {
		for _, damaged := range []string{file[:i], file[:i] + string([]byte{file[i] ^ 1}) + file[i+1:]} {
			err := refusal(t, damaged)
			// A header that claims a later format is believed, since that format may end differently.
			later := strings.HasSuffix(file[:i], `"store_format":`) && errors.Is(err, store.ErrNewerFormat)
			if !later && !errors.Is(err, backup.ErrDamaged) && !errors.Is(err, backup.ErrNotBackup) {
				t.Fatalf("damage at byte %d: error %v", i, err)
			}
		}
	}
	check(t, refusal(t, file+file), backup.ErrDamaged)
}

func TestWhatNoExportWritesIsRefusedDespiteItsChecksum(t *testing.T) {
	const session, event = `{"session":{"id":"s","events":1}}` + "\n", `{"event":{"epoch":"e","data":"d"}}` + "\n"
	const record = `{"record":{"kind":"k","id":"i","value":"v"}}` + "\n"
	check(t, restore(t, newStore(t), seal(firstLine+session+event+record)), nil)
	for name, lines := range map[string]string{
		"too few events":  session,
		"too many events": session + event + event,
		"no session":      event,
		"a session twice": session + event + session + event,
		"a record twice":  record + record,
		"an epoch twice":  strings.Replace(session, "1", "3", 1) + event + strings.Replace(event, `"e"`, `"f"`, 1) + event,
		"no epoch":        session + `{"event":{}}` + "\n",
		"fact zero":       session + event + `{"fact":{"number":0}}` + "\n",
		"a NUL in an id":  strings.Replace(record, `"i"`, `"\u0000"`, 1),
		"the mark":        `{"record":{"kind":"import","id":"unfinished"}}` + "\n",
		"an unknown line": `{"novelty":{}}` + "\n",
	} {
		t.Run(name, func(t *testing.T) { check(t, refusal(t, seal(firstLine+lines)), backup.ErrDamaged) })
	}
}

func TestANewerFileIsRefused(t *testing.T) {
	for _, header := range []string{`{"planroom_backup":2,"created_at":0}`, `{"planroom_backup":1,"store_format":3}`} {
		check(t, refusal(t, seal(header+"\n")), store.ErrNewerFormat)
	}
}

func TestAFileReadsTheSameHoweverAShellSavedIt(t *testing.T) {
	from := filled(t)
	file := export(t, from)
	crlf := strings.ReplaceAll(file, "\n", "\r\n")
	utf16 := must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf))
	for _, saved := range []string{crlf, utf16, "\ufeff" + file, file + "\n", strings.TrimSpace(file)} {
		to := newStore(t)
		check(t, restore(t, to, saved), nil)
		same(t, holdings(t, to), holdings(t, from))
	}
}

func TestSaveIsPrivateAndReplacesOnlyABackupWithAWholeOne(t *testing.T) {
	dir := t.TempDir()
	path, other := filepath.Join(dir, "backup"), filepath.Join(dir, "notes")
	writing := func(text string, err error) func(io.Writer) error {
		return func(w io.Writer) error {
			must(io.WriteString(w, text))
			return err
		}
	}
	check(t, os.WriteFile(path, []byte(firstLine), 0o644), nil)
	check(t, backup.Save(path, writing(seal(firstLine), nil)), nil)
	check(t, backup.Save(path, writing("half", io.ErrClosedPipe)), io.ErrClosedPipe)
	same(t, string(must(os.ReadFile(path))), seal(firstLine))
	same(t, must(os.Stat(path)).Mode().Perm(), os.FileMode(0o600))

	check(t, os.WriteFile(other, []byte("precious"), 0o600), nil)
	check(t, backup.Save(other, writing(firstLine, nil)), backup.ErrNotBackup)
	same(t, string(must(os.ReadFile(other))), "precious")
	same(t, len(must(os.ReadDir(dir))), 2)
}

func TestTheSocketIsPrivateAndServesBackups(t *testing.T) {
	from := filled(t)
	for _, dir := range []string{t.TempDir(), filepath.Join(t.TempDir(), strings.Repeat("long", 40))} {
		stop := must(backup.Offer(t.Context(), from, dir, slog.New(slog.DiscardHandler)))
		same(t, must(os.Stat(filepath.Join(dir, "control"))).Mode().Perm(), os.FileMode(0o700))
		same(t, must(os.Stat(filepath.Join(dir, "control", "backup.sock"))).Mode().Perm(), os.FileMode(0o600))
		var file strings.Builder
		must(backup.Fetch(t.Context(), dir, &file))
		to := newStore(t)
		check(t, restore(t, to, file.String()), nil)
		same(t, holdings(t, to), holdings(t, from))

		stop()
		_, err := backup.Fetch(t.Context(), dir, io.Discard)
		check(t, err, backup.ErrNoServer)
	}
}

func TestFetchFailsIfTheServerDoes(t *testing.T) {
	db, dir := filled(t), t.TempDir()
	defer must(backup.Offer(t.Context(), db, dir, slog.New(slog.DiscardHandler)))()
	check(t, db.Close(), nil)
	if _, err := backup.Fetch(t.Context(), dir, io.Discard); err == nil || !strings.Contains(err.Error(), "server stopped") {
		t.Errorf("error %v, want one about the server", err)
	}
}

// FuzzImport checks that whatever passes as sound is imported whole. The input
// is also tried under a right checksum, which the fuzzer could not find.
func FuzzImport(f *testing.F) {
	file := export(f, filled(f))
	f.Add(file)
	f.Add(file[:strings.LastIndex(file, `{"end"`)])
	f.Add(firstLine + `{"session":{"id":"s","events":2}}` + "\n" + `{"event":{"epoch":"e"}}` + "\n" + `{"gone":{}}` + "\n")
	f.Fuzz(func(t *testing.T, input string) {
		for _, file := range []string{input, seal(input)} {
			summary, err := backup.Verify(strings.NewReader(file))
			if err != nil || summary == (backup.Summary{}) {
				continue
			}
			db := newStore(t)
			check(t, restore(t, db, file), nil)
			same(t, must(backup.Export(t.Context(), db, io.Discard)), summary)
		}
	})
}
