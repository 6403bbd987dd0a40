package listen

import (
	"context"
	"crypto/tls"
	"io"
	"net"
	"time"
)

const (
	// handshakeRecord is the first byte of every TLS connection, and of no HTTP request.
	handshakeRecord = 0x16
	firstByteWait   = 10 * time.Second
)

// TLS returns a listener that requires TLS of every other machine. This machine
// may also speak plain http to it, since a certificate seldom names 127.0.0.1,
// where a runner and a health check look for the server.
//
// A tunnel that ends on this machine counts as this machine, so plain http passes through one.
func TLS(inner net.Listener, cert *Certificate) net.Listener {
	open, stop := context.WithCancel(context.Background())
	l := &listener{Listener: inner, stop: stop, closed: open.Done(), accepted: make(chan accepted), config: &tls.Config{
		MinVersion:     tls.VersionTLS12,
		GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return cert.get(), nil },
	}}
	go l.run(open)
	return l
}

type listener struct {
	net.Listener
	config   *tls.Config
	accepted chan accepted
	closed   <-chan struct{}
	stop     func()
}

type accepted struct {
	conn net.Conn
	err  error
}

func (l *listener) Accept() (net.Conn, error) {
	select {
	case a := <-l.accepted:
		return a.conn, a.err
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *listener) Close() error {
	l.stop()
	return l.Listener.Close()
}

func (l *listener) run(open context.Context) {
	for open.Err() == nil {
		switch conn, err := l.Listener.Accept(); {
		case err != nil:
			l.offer(nil, err)
		case fromHere(conn):
			go l.sniff(open, conn)
		default:
			l.offer(tls.Server(conn, l.config), nil)
		}
	}
}

// sniff offers a connection as whatever its first byte shows it to be.
func (l *listener) sniff(open context.Context, conn net.Conn) {
	ctx, cancel := context.WithTimeout(open, firstByteWait)
	defer cancel()
	keep := context.AfterFunc(ctx, func() { _ = conn.Close() })
	first := make([]byte, 1)
	if _, err := io.ReadFull(conn, first); err != nil || !keep() {
		return
	}
	conn = &peeked{Conn: conn, unread: first}
	if first[0] == handshakeRecord {
		conn = tls.Server(conn, l.config)
	}
	l.offer(conn, nil)
}

func (l *listener) offer(conn net.Conn, err error) {
	select {
	case l.accepted <- accepted{conn, err}:
	case <-l.closed:
		if conn != nil {
			_ = conn.Close()
		}
	}
}

func fromHere(conn net.Conn) bool {
	remote, isTCP := conn.RemoteAddr().(*net.TCPAddr)
	local, _ := conn.LocalAddr().(*net.TCPAddr)
	return isTCP && (remote.IP.IsLoopback() || local != nil && remote.IP.Equal(local.IP))
}

// peeked gives back what was read from a connection.
type peeked struct {
	net.Conn
	unread []byte
}

func (p *peeked) Read(b []byte) (int, error) {
	if len(p.unread) == 0 {
		return p.Conn.Read(b)
	}
	n := copy(b, p.unread)
	p.unread = p.unread[n:]
	return n, nil
}
