package egress

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"time"
)

// Proxy holds another program to the rules of dial. It serves on a loopback address, which it
// returns, until ctx ends. refused is told of each connection that could not be made.
func Proxy(ctx context.Context, dial Dial, refused func(error)) (address string, err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	fail := func(w http.ResponseWriter, _ *http.Request, err error) {
		refused(err)
		http.Error(w, err.Error(), http.StatusBadGateway)
	}
	forward := &httputil.ReverseProxy{
		Rewrite:      func(r *httputil.ProxyRequest) { r.Out.URL.RawQuery = r.In.URL.RawQuery }, // from which it has dropped what it cannot parse
		ErrorHandler: fail, Transport: Recorded(&http.Transport{DialContext: dial, IdleConnTimeout: 30 * time.Second}),
	}
	server := &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodConnect {
			forward.ServeHTTP(w, r)
		} else if err := tunnel(ctx, w, r.Host, dial); err != nil {
			fail(w, r, err)
		}
	})}
	context.AfterFunc(ctx, func() { server.Close() })
	go server.Serve(listener) //nolint:errcheck // it ends only when it is closed
	return listener.Addr().String(), nil
}

func tunnel(ctx context.Context, w http.ResponseWriter, address string, dial Dial) error {
	Record(http.MethodConnect, address, "")
	far, err := dial(ctx, "tcp", address)
	if err != nil {
		return err
	}
	defer far.Close()
	near, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return err
	}
	defer near.Close()
	_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n") // either side may hang up at any time
	go func() {
		defer far.Close()
		_, _ = io.Copy(far, buffered)
	}()
	_, _ = io.Copy(near, far)
	return nil
}
