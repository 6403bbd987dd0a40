package rig

import (
	"net"
	"sync"
	"testing"
)

// Proxy is a TCP link that a test can cut. With several targets it is a load
// balancer, which takes them in turn and passes over any that are down.
type Proxy struct {
	// Addr is where it listens, and URL is that address for HTTP. A server
	// that is reached through it should be given URL as --public-url.
	Addr, URL string

	mu      sync.Mutex
	targets []string
	turn    int
	cut     bool
	conns   map[net.Conn]bool // true once it has been frozen
	trap    *trap
	// shortLease is set by [Proxy.ShortenLeases].
	shortLease bool
}

// NewProxy returns a proxy to the given addresses, which may be left for [Proxy.SetTargets].
func NewProxy(t testing.TB, targets ...string) *Proxy {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
	addr := listener.Addr().String()
	p := &Proxy{Addr: addr, URL: "http://" + addr, targets: targets, conns: map[net.Conn]bool{}}
	var running sync.WaitGroup
	running.Go(func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			running.Go(func() { p.carry(conn) })
		}
	})
	t.Cleanup(func() {
		_ = listener.Close()
		p.Cut()
		running.Wait()
	})
	return p
}

// SetTargets says where new connections go.
func (p *Proxy) SetTargets(targets ...string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.targets = targets
}

// Cut closes every connection, and each new one until [Proxy.Mend].
func (p *Proxy) Cut() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cutLocked()
}

func (p *Proxy) cutLocked() {
	p.cut = true
	for conn := range p.conns {
		_ = conn.Close()
	}
}

// Freeze leaves the present connections open, but passes nothing more to their
// clients, as after sleep or a change of network. New connections work.
func (p *Proxy) Freeze() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for conn := range p.conns {
		p.conns[conn] = true
	}
}

// freezable is a client's connection, which drops what is written once it is frozen.
type freezable struct {
	net.Conn
	proxy *Proxy
}

func (f freezable) Write(data []byte) (int, error) {
	if f.frozen() {
		return len(data), nil
	}
	return f.Conn.Write(data)
}

func (f freezable) Close() error {
	if f.frozen() {
		return nil
	}
	return f.Conn.Close()
}

func (f freezable) frozen() bool {
	f.proxy.mu.Lock()
	defer f.proxy.mu.Unlock()
	return f.proxy.conns[f.Conn]
}

// Mend lets connections through again.
func (p *Proxy) Mend() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cut = false
}

func (p *Proxy) carry(client net.Conn) {
	defer p.release(client)
	for _, target := range p.admit(client) {
		server, err := net.Dial("tcp", target)
		if err != nil {
			continue
		}
		x := &exchange{proxy: p}
		var back sync.WaitGroup
		back.Go(func() { pipe(freezable{client, p}, server, x.reply) })
		pipe(server, client, x.request)
		back.Wait()
		return
	}
}

// admit returns the targets to try, in order: none while the link is cut.
func (p *Proxy) admit(client net.Conn) []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.cut {
		return nil
	}
	p.conns[client] = false
	order := make([]string, len(p.targets))
	for i := range order {
		order[i] = p.targets[(p.turn+i)%len(order)]
	}
	p.turn++
	return order
}

func (p *Proxy) release(client net.Conn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.conns, client)
	_ = client.Close()
}

// pipe copies for as long as pass agrees. However it ends, the other side is told.
func pipe(to, from net.Conn, pass func([]byte) bool) {
	buffer := make([]byte, 16<<10)
	for {
		n, err := from.Read(buffer)
		if err != nil || !pass(buffer[:n]) {
			break
		}
		if _, err := to.Write(buffer[:n]); err != nil {
			break
		}
	}
	_ = to.Close()
}
