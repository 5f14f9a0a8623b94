<?php
// Runs a function of the user's. The arguments are `parse` or `decide`, a standard, a file, and its name.

declare(strict_types=1);

namespace Urldiff;

const COMPONENTS = ['scheme', 'userinfo', 'host', 'port', 'path', 'query', 'fragment'];
// They show which keys the function gives, and whether it works at all.
const PROBES = ['https://a.example/', 'http://u:p@a.example:81/p?q#f', 'https://a.example:81/p?q#f', '/p?q'];

function stop(string $problem): void
{
    fwrite(STDERR, "$problem\n");
    exit(1);
}

function isRefusal(\Throwable $error): bool
{
    return $error instanceof \ValueError || $error instanceof \InvalidArgumentException
        || $error instanceof \DomainException || $error instanceof \UnexpectedValueException;
}

/** A function or a class that does not exist is a plain Error. */
function isProgrammingError(\Throwable $error): bool
{
    return $error instanceof \CompileError || preg_match('/^(Call to undefined|Class .* not found)/', $error->getMessage());
}

function shown(mixed $value): string
{
    return json_encode($value, JSON_UNESCAPED_SLASHES | JSON_INVALID_UTF8_SUBSTITUTE) ?: get_debug_type($value);
}

/** @return list<string|int> */
function probedKeys(callable $function): array
{
    [$keys, $given, $errors] = [[], [], []];
    foreach (PROBES as $url) {
        try {
            $result = $function($url);
            $keys = [...$keys, ...(is_array($result) ? array_keys($result) : [])];
            $given = $result ? [...$given, $result] : $given;
        } catch (\Throwable $error) {
            $errors = isRefusal($error) ? $errors : [...$errors, $error];
        }
    }
    if (count($errors) === count(PROBES)) {
        stop('it fails on every ordinary URL, such as ' . PROBES[0] . ":\n$errors[0]");
    }
    if ($given && !array_intersect(COMPONENTS, $keys)) {
        stop('it returns ' . shown($given[0]) . '. A parser returns an array with some of ' . implode(', ', COMPONENTS));
    }
    return $keys;
}

/** @param array<string, bool> $isUsual */
function parsed(mixed $result, array $isUsual): string
{
    if (!is_array($result)) {
        return 'reject ' . bin2hex('it returns ' . shown($result));
    }
    $reply = 'ok';
    foreach ($isUsual as $key => $usual) {
        $value = $result[$key] ?? null;
        if (is_string($value) || is_int($value)) {
            $reply .= " $key=" . bin2hex((string) $value);
        } elseif ($value !== null) {
            return 'fail ' . bin2hex("it gives the $key " . shown($value) . ', which is neither text nor a number');
        } elseif (!$usual && !array_key_exists($key, $result)) {
            $reply .= " $key=?";
        }
    }
    return $reply;
}

function decided(mixed $result): string
{
    // `[false, $reason]` is true as well.
    if (!$result || is_array($result)) {
        $advice = $result ? ', which could mean either; wrap it to return a bool' : '';
        // To take a yes for a no would hide a bypass.
        $seemsYes = $result && current(array_filter($result, 'is_bool'));
        return ($seemsYes ? 'fail ' : 'reject ') . bin2hex('it returns ' . shown($result) . $advice);
    }
    return is_string($result) ? 'ok serialized=' . bin2hex($result) : 'ok';
}

function failed(\Throwable $error, string $role): string
{
    if ($role === 'parse' && isRefusal($error)) {
        return 'reject ' . bin2hex($error->getMessage());
    }
    if ($role === 'decide' && isProgrammingError($error)) {
        return 'fail ' . bin2hex((string) $error);
    }
    $site = get_class($error) . '@' . basename($error->getFile()) . ':' . ($error->getTrace()[0]['function'] ?? '');
    return 'crash ' . bin2hex(strtr($site, ' ', '-') . ": {$error->getMessage()} (line {$error->getLine()})");
}

function serve(string $role, string $standard, string $name): void
{
    if (!is_callable($name)) {
        stop("there is no function $name");
    }
    $usual = $role === 'parse' ? probedKeys($name) : ['serialized'];
    $fields = [...($role === 'parse' ? COMPONENTS : []), ...(in_array('serialized', $usual, true) ? ['serialized'] : [])];
    $isUsual = array_combine($fields, array_map(fn ($key) => in_array($key, $usual, true), $fields));
    fwrite(STDOUT, 'urldiff-worker 1 version=' . PHP_VERSION . " standard=$standard ops=$role fields=" . implode(',', $fields) . "\n");
    $replies = '';
    while (($line = fgets(STDIN)) !== false) {
        if ($line === "\n") {
            fwrite(STDOUT, $replies);
            $replies = '';
            continue;
        }
        try {
            $result = $name((string) hex2bin(explode(' ', rtrim($line, "\n"))[1]));
            $replies .= ($role === 'parse' ? parsed($result, $isUsual) : decided($result)) . "\n";
        } catch (\Throwable $error) {
            $replies .= failed($error, $role) . "\n";
        }
    }
    fwrite(STDOUT, $replies);
}

// What the function prints must not pass for a reply.
ob_start(fn (string $text): string => fwrite(STDERR, $text) ? '' : '', 1);
if (!is_file($argv[3])) {
    stop("there is no file $argv[3]");
}
require realpath($argv[3]);
serve($argv[1], $argv[2], $argv[4]);
