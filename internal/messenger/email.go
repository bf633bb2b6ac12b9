package messenger

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"time"

	"github.com/wneessen/go-mail"

	"hearth/internal/egress"
)

// Email sends through an SMTP server: with TLS from the start on port 465, and otherwise with
// STARTTLS, unless the server is on this computer.
type Email struct {
	// Server is HOST:PORT.
	Server string `json:"server"`
	From   string `json:"from"`
	// User is by default From. With no Password there is no login.
	User     string `json:"user,omitempty"`
	Password string `json:"password,omitempty"`
}

// Letter is a plain-text message.
type Letter struct {
	To            []string
	Subject, Text string
	// Name and Data are those of an attached file, if there is one.
	Name string
	Data []byte
}

// Send returns nil once the server has accepted the letter for every recipient.
func (e Email) Send(ctx context.Context, l Letter) error {
	message := mail.NewMsg()
	if err := cmp.Or(message.From(e.From), message.To(l.To...)); err != nil {
		return err
	}
	message.Subject(l.Subject)
	message.SetBodyString(mail.TypeTextPlain, l.Text)
	if l.Name != "" {
		message.AttachReadSeeker(l.Name, bytes.NewReader(l.Data))
	}
	host, port, _ := net.SplitHostPort(e.Server) // then the port is no number
	number, err := strconv.Atoi(port)
	if err != nil {
		return fmt.Errorf("%q is no HOST:PORT; write it like smtp.example.com:587", e.Server)
	}
	const slowest = 50_000 // bytes a second; the library's time limit covers the whole upload
	options := []mail.Option{mail.WithPort(number), mail.WithTimeout(time.Minute + time.Duration(len(l.Data)/slowest)*time.Second)}
	login := mail.SMTPAuthAutoDiscover
	if address, _ := netip.ParseAddr(host); address.IsLoopback() || host == "localhost" {
		options, login = append(options, mail.WithTLSPolicy(mail.NoTLS)), mail.SMTPAuthPlain
	} else if number == 465 {
		options = append(options, mail.WithSSL())
	}
	if e.Password != "" {
		options = append(options, mail.WithSMTPAuth(login), mail.WithUsername(cmp.Or(e.User, e.From)), mail.WithPassword(e.Password))
	}
	sender, err := mail.NewClient(host, options...)
	if err != nil {
		return err
	}
	egress.Record("SMTP", e.Server, "an e-mail")
	if err := sender.DialAndSendWithContext(ctx, message); !message.IsDelivered() { // a failure to say goodbye is none
		return err
	}
	return nil
}
