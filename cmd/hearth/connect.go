package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"hearth/internal/messenger"
	"hearth/internal/tell"
)

const testMessage = "Hearth can now send messages here."

func connectCommand(o *options) *cobra.Command {
	root := &cobra.Command{Use: "connect", Short: "Set up Telegram, Discord or e-mail", Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		s, err := messenger.Load(o.home)
		telegram, discord, email := "off", "off", "off"
		if s.Telegram != nil {
			telegram = fmt.Sprint("on, paired with the accounts ", s.Telegram.Paired)
		}
		if s.Discord != nil {
			discord = "on"
		}
		if s.Email != nil {
			email = "on, from " + tell.Printable(s.Email.From)
		}
		fmt.Fprintf(cmd.OutOrStdout(), "telegram  %s\ndiscord   %s\nemail     %s\n", telegram, discord, email)
		return err
	}}
	// Each is tried before it is saved.
	connecting := func(use, short string, connect func(*cobra.Command, []string, *messenger.Settings) error) *cobra.Command {
		cmd := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, args []string) error {
			return messenger.Change(o.home, func(s *messenger.Settings) error { return connect(cmd, args, s) })
		}}
		root.AddCommand(cmd)
		return cmd
	}
	connecting("telegram", "Read a bot's token, from @BotFather, and pair an account", connectTelegram).Flags().String("server", "", "the `URL` of a Bot API server of your own")
	connecting("discord", "Read a channel's webhook address, and send a test message", connectDiscord)
	email := connecting("email ADDRESS HOST:PORT", "Read the password of an SMTP server, and send a test message", connectEmail)
	email.Args = needs("your address, and the server as HOST:PORT", 2)
	email.Flags().String("user", "", "the login `name`, if it is not the address")
	email.Flags().Bool("no-login", false, "the server takes no password")
	off := connecting("off NAME", "Turn a messenger off, and forget its secret and pairings", disconnect)
	off.Args, off.ValidArgs = needs("telegram, discord or email", 1), []string{"telegram", "discord", "email"}
	return root
}

func connectTelegram(cmd *cobra.Command, _ []string, s *messenger.Settings) (err error) {
	bot := messenger.Telegram{Server: cmd.Flag("server").Value.String(), Code: rand.Text(), Expires: time.Now().Add(time.Hour)}
	if bot.Token, err = readSecret(cmd, "bot's token"); err != nil {
		return err
	}
	name, err := bot.Name(cmd.Context())
	if err != nil {
		return fmt.Errorf("Telegram did not accept the token: %w", err)
	}
	if s.Telegram != nil && s.Telegram.Token == bot.Token {
		bot.Paired = s.Telegram.Paired
	}
	s.Telegram = &bot
	fmt.Fprintf(cmd.OutOrStdout(), "Within an hour, while Hearth is serving, open https://t.me/%s?start=%s\nor send the bot: /start %[2]s\n", tell.Printable(name), bot.Code)
	return nil
}

func connectDiscord(cmd *cobra.Command, _ []string, s *messenger.Settings) (err error) {
	s.Discord = new(messenger.Discord)
	if s.Discord.Webhook, err = readSecret(cmd, "webhook address"); err != nil {
		return err
	}
	return tested(cmd, s.Discord.Send(cmd.Context(), testMessage))
}

func connectEmail(cmd *cobra.Command, args []string, s *messenger.Settings) (err error) {
	s.Email = &messenger.Email{From: args[0], Server: args[1], User: cmd.Flag("user").Value.String()}
	if !cmd.Flags().Changed("no-login") {
		if s.Email.Password, err = readSecret(cmd, "password"); err != nil {
			return fmt.Errorf("%w; pass --no-login if the server takes none", err)
		}
	}
	return tested(cmd, s.Email.Send(cmd.Context(), messenger.Letter{To: args[:1], Subject: "Hearth", Text: testMessage}))
}

func tested(cmd *cobra.Command, err error) error {
	if err != nil {
		return fmt.Errorf("the test message failed, so nothing was saved: %w", err)
	}
	fmt.Fprintln(cmd.OutOrStdout(), "A test message was sent.")
	return nil
}

func disconnect(_ *cobra.Command, args []string, s *messenger.Settings) error {
	switch args[0] {
	case "telegram":
		s.Telegram = nil
	case "discord":
		s.Discord = nil
	case "email":
		s.Email = nil
	default:
		return errors.New("name telegram, discord or email")
	}
	return nil
}
