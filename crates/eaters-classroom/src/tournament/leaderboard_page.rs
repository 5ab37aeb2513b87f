//! The page of a whole tournament.

use maud::{Markup, html};

use super::{
    leaderboard::{Leaderboard, Placing},
    record::GameResult,
    schedule::Format,
    statistics::Estimate,
};
use crate::pages::{self, capitalized, cell, fixed, name, passage};

/// The grid of meetings shows this many of the best players.
const MAX_GRID_ROWS: usize = 24;

/// The page, given the link to each player's own, and some games with the frames that play them.
pub(super) fn leaderboard_page(
    board: &Leaderboard,
    links: &[String],
    replays: &[(&GameResult, Markup)],
) -> String {
    let game = capitalized(&board.game);
    let is_solo = board.format == Format::Solo;
    let body = html! {
        header {
            div {
                p.kicker { (game) }
                h1 { "Leaderboard" }
                p.muted {
                    (capitalized(&board.format.to_string()))
                    ". Players: " (board.players.len() + board.unranked.len())
                    ". Seeds: " (board.seeds) ". Games: " (board.games) "."
                }
            }
        }
        @if let Some(comparison) = &board.comparison {
            section.card.(if comparison.significant { "passed" } else { "failed" }) {
                p { (passage(&comparison.to_string())) }
            }
        }
        @if let Some(cause) = board.missing.first() {
            section.card.error {
                h2 { "Games that could not be played: " (board.missing.len()) }
                pre { (passage(cause)) }
            }
        }
        section.card {
            div.scroll { (standings(board, links)) }
            small {
                "Wins is the share of other players beaten "
                @if is_solo { "on the same map" } @else { "at the same table" }
                ", a draw counting half. Where two intervals overlap, the order may be luck. "
                "Each name leads to a game that the player lost."
            }
        }
        @if board.players.len() > 1 { (head_to_head(board)) }
        @if !replays.is_empty() {
            section.card {
                @let best = if is_solo { "players" } else { "tables" };
                h2 { "Replays " small { "of the best " (best) " on the first seed" } }
                div {
                    @for (index, (game, frame)) in replays.iter().enumerate() {
                        details name="replay" open[index == 0] { summary { (scores(game)) } (frame) }
                    }
                }
            }
        }
        @if !board.absentees.is_empty() {
            section.card {
                h2 { "Did not load" }
                table {
                    @for absentee in &board.absentees {
                        tr { td.name { (name(&absentee.name)) } td.note { (cell(&absentee.cause)) } }
                    }
                }
            }
        }
    };
    pages::page(&format!("{game} leaderboard"), &body)
}

/// Each player of a game, with its score.
pub(super) fn scores(game: &GameResult) -> Markup {
    html! {
        @for (index, seat) in game.seats.iter().enumerate() {
            @if index > 0 { " " span.muted { "·" } " " }
            (name(&seat.player)) " " b { (seat.score) }
        }
    }
}

fn standings(board: &Leaderboard, links: &[String]) -> Markup {
    let is_solo = board.format == Format::Solo;
    let scale = if is_solo { range_of_scores(&board.players) } else { [0.0, 1.0] };
    html! {
        table {
            thead { tr {
                th.number { "#" }
                th { "Player" }
                th.wide.extra { @if is_solo { "Mean score" } @else { "Wins" } ", with 95% interval" }
                th.number { "Score" } th.number.extra { "95%" }
                th.number { "Wins" } th.number.extra { "95%" }
                th.number.extra { "Games" }
            } }
            @for (player, link) in board.players.iter().zip(links) {
                tr {
                    td.number { b { (player.rank) } }
                    td.name {
                        a href=(link) { (name(&player.name)) }
                        @for trouble in player.trouble_phrases() {
                            " " span.pill.(if player.failures > 0 { "error" } else { "failed" }) { (trouble) }
                        }
                    }
                    td.extra { (range(if is_solo { player.score } else { player.wins }, scale)) }
                    (figures(player.score, "", board.decimals))
                    (figures(player.wins.in_percent(), "%", 1))
                    td.number.muted.extra { (player.games) }
                }
                "\n"
            }
            @for player in &board.unranked {
                tr {
                    td {}
                    td.name { (name(&player.name)) " " span.pill.error { (passage(&player.cause)) } }
                    td colspan="6" {}
                }
            }
        }
    }
}

/// The least range that holds 0, 1 and every player's interval.
fn range_of_scores(players: &[Placing]) -> [f64; 2] {
    let ends =
        players.iter().flat_map(|player| player.score.interval.unwrap_or([player.score.mean; 2]));
    ends.fold([0.0, 1.0], |[low, high], end| [low.min(end), high.max(end)])
}

/// Draws a mean and its interval on a scale.
fn range(estimate: Estimate, [low, high]: [f64; 2]) -> Markup {
    let along = |value: f64| fixed(100.0 * (value - low) / (high - low), 2) + "%";
    html! {
        div.range {
            @if let Some([from, to]) = estimate.interval {
                i style={ "left: " (along(from)) "; right: calc(100% - " (along(to)) ")" } {}
            }
            b style={ "left: " (along(estimate.mean)) } {}
        }
    }
}

/// The cells of a mean and of its interval.
fn figures(estimate: Estimate, unit: &str, decimals: usize) -> Markup {
    html! {
        td.number { b { (fixed(estimate.mean, decimals)) (unit) } }
        td.number.muted.extra { (estimate.interval_text(decimals)) }
    }
}

fn head_to_head(board: &Leaderboard) -> Markup {
    let names = board.players.iter().take(MAX_GRID_ROWS).map(|player| name(&player.name));
    let names: Vec<_> = names.collect();
    html! {
        section.card {
            h2 {
                "Head to head "
                small {
                    "the percentage of meetings that the row won"
                    @if names.len() < board.players.len() { ", among the first " (names.len()) }
                }
            }
            div.scroll { table.grid {
                thead { tr {
                    th {}
                    @for (index, name) in names.iter().enumerate() { th title=(name) { (index + 1) } }
                } }
                @for (row, (own, shares)) in names.iter().zip(&board.head_to_head).enumerate() {
                    tr {
                        th { span.muted { (row + 1) } " " (own) }
                        @for (column, (other, share)) in names.iter().zip(shares).enumerate() {
                            @match *share {
                                Some(share) => (meetings(own, other, share)),
                                None => { td class=[(row == column).then_some("self")] {} }
                            }
                        }
                    }
                }
            } }
        }
    }
}

/// The cell for the share of its meetings with another that a player won.
fn meetings(own: &str, other: &str, share: f64) -> Markup {
    html! {
        td.(if share > 0.5 { "won" } else { "lost" })
            style={ "--share: " (fixed(100.0 * (share - 0.5).abs(), 0)) "%" }
            title={ (own) " against " (other) } { (fixed(100.0 * share, 0)) }
    }
}
