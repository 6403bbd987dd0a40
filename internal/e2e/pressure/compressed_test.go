//go:build linux

package pressure

import (
	"bufio"
	"crypto/rand"
	"encoding/base64"
	"net"
	"net/http"
	"strconv"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/internal/wire"
	"planroom/planmode"
	"planroom/server/quota"
)

func TestCompressedDownloadsThatStallAreAsFew(t *testing.T) {
	r, readers := newRoom(t), size(20, 1000)
	boundMemory(t, r.Process, size(256, 768))
	// Noise hardly shrinks, so it still fills the sockets.
	noise := make([]byte, planmode.MaxMessage/4*3)
	for i := range size(10, 20) {
		_, _ = rand.Read(noise)
		_, err := r.say(strconv.Itoa(i), base64.StdEncoding.EncodeToString(noise))
		rig.Must(t, err)
	}
	token, conns := newToken(r.Admin), make([]net.Conn, readers)
	for i := range conns {
		conns[i] = r.open(http.MethodGet, wire.Prefix+"/sessions/"+r.id+"/transcript", token, "Accept-Encoding: gzip\r\n")
	}
	replies := map[string]int{}
	for _, conn := range conns {
		reply, err := http.ReadResponse(bufio.NewReader(conn), nil) //nolint:bodyclose // closing would read it all
		rig.Must(t, err)
		replies[strconv.Itoa(reply.StatusCode)+reply.Header.Get("Content-Encoding")]++
	}
	if replies["200gzip"] != quota.Downloads || replies["429"] != readers-quota.Downloads {
		t.Errorf("got %v, want %d to be answered in gzip and the rest refused", replies, quota.Downloads)
	}
	r.Admin.Transcript(r.id)
	othersWork(t, r.Admin)
}
