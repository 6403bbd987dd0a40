package listen_test

import (
	"bytes"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"planroom/internal/e2e/rig"
	"planroom/internal/listen"
)

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fresh(t *testing.T, dir string) rig.Certificate {
	t.Helper()
	return rig.NewCertificate(t, dir, "planroom.test", time.Now().Add(time.Hour))
}

func TestLANPassesOverWhatAPhoneCannotReach(t *testing.T) {
	const up = net.FlagUp | net.FlagRunning
	ip := netip.MustParseAddr
	at := func(name string, flags net.Flags, address string) listen.Address {
		return listen.Address{Interface: name, Flags: flags, IP: ip(address)}
	}
	all := []listen.Address{
		at("lo", up|net.FlagLoopback, "10.255.255.254"),
		at("docker0", up, "172.17.0.1"),
		at("utun3", up|net.FlagPointToPoint, "10.8.0.2"),
		at("eth0", net.FlagUp, "10.0.0.5"),
		at("eth1", up, "203.0.113.7"),
		at("wlan0", up, "169.254.1.1"),
	}
	if got, err := listen.LAN(all); err == nil {
		t.Errorf("chose %s", got)
	}
	for _, better := range []string{"fd00::5", "192.168.1.20"} {
		all = append(all, at("wlan0", up, better))
		if got, err := listen.LAN(all); got != ip(better) {
			t.Errorf("chose %s (%v), want %s", got, err, better)
		}
	}
}

func TestUnusableFilesAreExplained(t *testing.T) {
	good, other := fresh(t, t.TempDir()), fresh(t, t.TempDir())
	old := rig.NewCertificate(t, t.TempDir(), "planroom.test", time.Date(2020, 1, 2, 0, 0, 0, 0, time.UTC))
	locked := other.KeyFile + ".locked"
	ok(t, os.WriteFile(locked, []byte("-----BEGIN ENCRYPTED PRIVATE KEY-----\n"), 0o600))
	for want, files := range map[string][2]string{
		"no such file":                  {good.CertFile, good.KeyFile + "x"},
		"not a regular file":            {t.TempDir(), good.KeyFile},
		"holds no certificate":          {good.KeyFile, good.CertFile},
		"holds no private key":          {good.CertFile, good.CertFile},
		"not a certificate and its key": {good.CertFile, other.KeyFile},
		"has a passphrase":              {good.CertFile, locked},
		"expired on 2020-01-02":         {old.CertFile, old.KeyFile},
	} {
		if _, err := listen.LoadCertificate(files[0], files[1], slog.Default()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestFilesSavedOnWindowsAreRead(t *testing.T) {
	c := fresh(t, t.TempDir())
	data, err := os.ReadFile(c.CertFile)
	ok(t, err)
	utf16 := []byte{0xff, 0xfe}
	for _, b := range bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n")) {
		utf16 = append(utf16, b, 0)
	}
	ok(t, os.WriteFile(c.CertFile, utf16, 0o600))
	_, err = listen.LoadCertificate(c.CertFile, c.KeyFile, slog.Default())
	ok(t, err)
}

func TestRenewalIsTakenUpOnlyOnceWhole(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		first, second := fresh(t, t.TempDir()), fresh(t, t.TempDir())
		var log strings.Builder
		cert, err := listen.LoadCertificate(first.CertFile, first.KeyFile, slog.New(slog.NewTextHandler(&log, nil)))
		ok(t, err)

		ok(t, os.Rename(second.CertFile, first.CertFile))
		for range 3 {
			time.Sleep(time.Second)
			if !cert.Leaf().Equal(first.Leaf) {
				t.Fatal("a certificate is served without its key")
			}
		}
		if n := strings.Count(log.String(), "still serving"); n != 1 {
			t.Errorf("%d warnings, want 1", n)
		}
		ok(t, os.Rename(second.KeyFile, first.KeyFile))
		time.Sleep(time.Second)
		if !cert.Leaf().Equal(second.Leaf) {
			t.Error("the old certificate is still served")
		}
	})
}

// elsewhere makes its loopback connections look like another machine's.
type elsewhere struct{ net.Listener }

type foreign struct{ net.Conn }

func (l elsewhere) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	return foreign{conn}, err
}

func (foreign) RemoteAddr() net.Addr { return &net.TCPAddr{IP: net.IPv4(192, 0, 2, 1)} }

func TestOnlyThisMachineMaySkipTLS(t *testing.T) {
	c := fresh(t, t.TempDir())
	cert, err := listen.LoadCertificate(c.CertFile, c.KeyFile, slog.Default())
	ok(t, err)
	for _, here := range []bool{true, false} {
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "served") }))
		if !here {
			server.Listener = elsewhere{server.Listener}
		}
		server.Listener = listen.TLS(server.Listener, cert)
		server.Start()
		t.Cleanup(server.Close)

		// A silent connection must hold up nobody.
		silent, err := net.Dial("tcp", server.Listener.Addr().String())
		ok(t, err)
		t.Cleanup(func() { _ = silent.Close() })
		client := server.Client()
		client.Timeout = 5 * time.Second
		response, err := client.Get(server.URL)
		if served := err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK; served != here {
			t.Errorf("from this machine = %v, but plain http served = %v (%v)", here, served, err)
		}
	}
}
