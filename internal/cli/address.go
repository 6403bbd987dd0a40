package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"syscall"
)

func bind(ctx context.Context, address string) (net.Listener, error) {
	l, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	switch {
	case errors.Is(err, syscall.EADDRINUSE):
		return nil, fmt.Errorf("%s is in use, perhaps by another Planroom; stop that, or choose an address with --listen", address)
	case err != nil:
		return nil, fmt.Errorf("--listen takes HOST:PORT, such as %s: %w", defaultListen, err)
	}
	return l, nil
}

// localURL is where this machine reaches what listens on host.
func localURL(host string) *url.URL {
	if ip, port, err := net.SplitHostPort(host); err == nil && (ip == "" || net.ParseIP(ip).IsUnspecified()) {
		host = net.JoinHostPort("127.0.0.1", port)
	}
	return &url.URL{Scheme: "http", Host: host}
}

// parsePublicURL returns an origin in the form that browsers send it.
func parsePublicURL(text string) (*url.URL, error) {
	u, err := url.Parse(text)
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Hostname() == "" {
		return nil, fmt.Errorf("--public-url %q must be like https://planroom.example.com", text)
	}
	if strings.Trim(u.Path, "/") != "" || u.RawQuery != "" || u.Fragment != "" || u.User != nil {
		return nil, errors.New("--public-url takes a scheme, host and port only: Planroom cannot be served under a path")
	}
	usualPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return &url.URL{Scheme: u.Scheme, Host: strings.ToLower(strings.TrimSuffix(u.Host, usualPort))}, nil
}
