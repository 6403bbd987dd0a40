package credentials

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// emptyHome gives the test a home of its own, and returns where tokens go in it.
func emptyHome(t *testing.T) string {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	dir, err := Dir()
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func mustSave(t *testing.T, c Credential) {
	t.Helper()
	if err := c.Save(); err != nil {
		t.Fatal(err)
	}
}

func TestSavedTokenIsPairedWithItsServer(t *testing.T) {
	emptyHome(t)
	mustSave(t, Credential{Server: "https://one.example", Token: "one"})
	mustSave(t, Credential{Server: "https://two.example", Token: "two"})
	for flags, want := range map[struct{ server, token string }]string{
		{}:                                   "https://two.example two",
		{server: "https://ONE.example:443/"}: "https://one.example one",
		{server: "https://three.example", token: "mine"}: "https://three.example mine",
		{token: "mine"}:                      "https://two.example mine",
		{server: "https://three.example"}:    "",
		{server: "http://one.example"}:       "",
		{server: "https://one.example:8443"}: "",
	} {
		got, err := Choose(t.Context(), flags.server, flags.token, "")
		if strings.TrimSpace(got.Server+" "+got.Token) != want || (err == nil) != (want != "") {
			t.Errorf("%+v: chose %+v, %v; want %q", flags, got, err, want)
		}
	}
}

func TestLocalServerIsChosenOnlyWhileItRuns(t *testing.T) {
	emptyHome(t)
	local := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("a token was sent to see whether the server runs")
		}
		w.WriteHeader(http.StatusUnauthorized)
		fmt.Fprint(w, `{"error":{"code":"unauthorized"}}`)
	}))
	mustSave(t, Credential{Server: "https://team.example", Token: "team"})
	mustSave(t, Credential{Server: local.URL, Token: "local", Local: true})
	for _, want := range []string{"local", "team"} {
		if got, err := Choose(t.Context(), "", "", ""); err != nil || got.Token != want {
			t.Errorf("chose %+v, %v; want the %s token", got, err, want)
		}
		local.Close()
	}
}

func TestSavedTokenIsPrivate(t *testing.T) {
	path := filepath.Join(emptyHome(t), "local.json")
	for range 2 {
		if err := SaveLocal("http://127.0.0.1:1", "secret"); err != nil {
			t.Fatal(err)
		}
		if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
			t.Fatalf("the file is %v, %v", info, err)
		}
		if err := os.Chmod(path, 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestDamagedTokenFileIsNamed(t *testing.T) {
	path := filepath.Join(emptyHome(t), "local.json")
	mustSave(t, Credential{Server: "http://127.0.0.1:1", Token: "secret", Local: true})
	if err := os.WriteFile(path, []byte(`{"server":`), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Choose(t.Context(), "", "", ""); err == nil || !strings.Contains(err.Error(), path) {
		t.Errorf("got %v", err)
	}
}
