package cli

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"planroom/internal/listen"
)

// deviceFlags say how other devices reach a server.
type deviceFlags struct {
	lan             bool
	tlsCert, tlsKey string
}

func (f *deviceFlags) register(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.lan, "lan", false, "listen on every interface, and put this machine's local network address in links")
	cmd.Flags().StringVar(&f.tlsCert, "tls-cert", "", "serve https with the certificate chain in this PEM `FILE`")
	cmd.Flags().StringVar(&f.tlsKey, "tls-key", "", "PEM `FILE` with the key of --tls-cert")
}

// open listens, and returns the public URL: the one given, or else the default.
func (f *deviceFlags) open(ctx context.Context, address string, public *url.URL, log *slog.Logger) (net.Listener, *url.URL, error) {
	cert, err := f.certificate(public, log)
	if err != nil {
		return nil, nil, err
	}
	if address, err = f.bind(address); err != nil {
		return nil, nil, err
	}
	l, err := bind(ctx, address)
	if err != nil {
		return nil, nil, err
	}
	if public == nil {
		if public, err = f.defaultURL(l.Addr().String(), cert, listen.Addresses); err != nil {
			return nil, nil, errors.Join(err, l.Close())
		}
	}
	if cert != nil {
		l = listen.TLS(l, cert)
	}
	return l, public, nil
}

// certificate returns nil if TLS was not asked for.
func (f *deviceFlags) certificate(public *url.URL, log *slog.Logger) (*listen.Certificate, error) {
	switch {
	case f.tlsCert == "" && f.tlsKey == "":
		return nil, nil
	case f.tlsCert == "" || f.tlsKey == "":
		return nil, errors.New("--tls-cert and --tls-key go together; give both")
	case public != nil && public.Scheme != "https":
		return nil, errors.New("with --tls-cert, --public-url must begin with https://")
	}
	cert, err := listen.LoadCertificate(f.tlsCert, f.tlsKey, log)
	// Only a warning: a proxy in front may know the server by another name.
	if err == nil && public != nil && cert.Leaf().VerifyHostname(public.Hostname()) != nil {
		log.Warn("browsers will refuse the TLS certificate, which is not for --public-url", "names", namesIn(cert.Leaf()))
	}
	return cert, err
}

// bind returns the address to listen on, given that of --listen.
func (f *deviceFlags) bind(address string) (string, error) {
	host, port, err := net.SplitHostPort(address)
	switch {
	case !f.lan || err != nil:
		return address, nil // bind explains a malformed one
	case host != "" && !listen.OnlyHere(host):
		return "", fmt.Errorf("--lan listens on every interface, but --listen names %s; drop --lan, or use --listen :%s", host, port)
	}
	return ":" + port, nil
}

func (f *deviceFlags) defaultURL(bound string, cert *listen.Certificate, addresses func() ([]listen.Address, error)) (*url.URL, error) {
	u := localURL(bound)
	if f.lan {
		all, err := addresses()
		if err != nil {
			return nil, fmt.Errorf("--lan: %w", err)
		}
		ip, err := listen.LAN(all)
		if err != nil {
			return nil, fmt.Errorf("--lan: %w; join one, or give the address with --public-url", err)
		}
		u.Host = net.JoinHostPort(ip.String(), u.Port())
	}
	if cert != nil {
		if cert.Leaf().VerifyHostname(u.Hostname()) != nil {
			return nil, fmt.Errorf("%s is for %s, and not for %s; add --public-url https://NAME:%s", f.tlsCert, namesIn(cert.Leaf()), u.Hostname(), u.Port())
		}
		u.Scheme = "https"
	}
	return parsePublicURL(u.String())
}

func namesIn(leaf *x509.Certificate) string {
	names := slices.Clone(leaf.DNSNames)
	for _, ip := range leaf.IPAddresses {
		names = append(names, ip.String())
	}
	if len(names) == 0 {
		return "no host (it has no subjectAltName)"
	}
	return strings.Join(names, ", ")
}

// advice is what start-up says of --lan.
func (f *deviceFlags) advice(public, local *url.URL) string {
	if !f.lan {
		return ""
	}
	text := fmt.Sprintf("Pair a phone at %s\n", public.JoinPath("pair"))
	if public.Scheme == "http" {
		text += fmt.Sprintf("%s works too, on this machine. Others on this network can read plain http.\n", local)
	}
	return text
}
