package cli

import (
	"log/slog"
	"net"
	"net/netip"
	"net/url"
	"strings"
	"testing"
	"time"

	"planroom/internal/e2e/rig"
	"planroom/internal/listen"
)

func onWiFi() ([]listen.Address, error) {
	return []listen.Address{{Interface: "wlan0", Flags: net.FlagUp | net.FlagRunning, IP: netip.MustParseAddr("192.168.1.20")}}, nil
}

func TestLANKeepsThePortAndChangesTheHost(t *testing.T) {
	f := deviceFlags{lan: true}
	if got, err := f.bind("127.0.0.1:9000"); got != ":9000" {
		t.Errorf("listens on %q (%v)", got, err)
	}
	if got, err := f.bind("10.0.0.5:9000"); err == nil {
		t.Errorf("one interface was asked for, but it listens on %q", got)
	}
	if got, err := new(deviceFlags).bind(defaultListen); got != defaultListen {
		t.Errorf("without --lan it listens on %q (%v)", got, err)
	}
	if got, err := f.defaultURL("[::]:9000", nil, onWiFi); err != nil || got.String() != "http://192.168.1.20:9000" {
		t.Errorf("links say %v (%v)", got, err)
	}
	_, err := f.defaultURL("[::]:9000", nil, func() ([]listen.Address, error) { return nil, nil })
	if err == nil || !strings.Contains(err.Error(), "--public-url") {
		t.Errorf("with no network: %v", err)
	}
}

func TestTLSFlagsMustAgree(t *testing.T) {
	files := rig.NewCertificate(t, t.TempDir(), "192.168.1.20", time.Now().Add(time.Hour))
	if _, err := (&deviceFlags{tlsKey: files.KeyFile}).certificate(nil, slog.Default()); err == nil {
		t.Error("a key alone was accepted")
	}
	f := deviceFlags{lan: true, tlsCert: files.CertFile, tlsKey: files.KeyFile}
	if _, err := f.certificate(&url.URL{Scheme: "http", Host: "192.168.1.20"}, slog.Default()); err == nil {
		t.Error("an http URL was accepted")
	}
	cert, err := f.certificate(nil, slog.Default())
	if err != nil {
		t.Fatal(err)
	}
	if got, err := f.defaultURL("[::]:443", cert, onWiFi); err != nil || got.String() != "https://192.168.1.20" {
		t.Errorf("links say %v (%v)", got, err)
	}
	f.lan = false
	if _, err := f.defaultURL(defaultListen, cert, onWiFi); err == nil || !strings.Contains(err.Error(), "is for 192.168.1.20") {
		t.Errorf("with a certificate for another host: %v", err)
	}
}
