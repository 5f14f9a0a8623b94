<?php
// The worker protocol, for the bundled workers in PHP.

declare(strict_types=1);

/** `$read` takes the operation and its inputs. It gives the fields, null for a rejection, or false to skip. */
function answer(callable $read, string $request): string
{
    $words = explode(' ', $request);
    try {
        $fields = $read($words[0], ...array_map('hex2bin', array_slice($words, 1)));
    } catch (Throwable $error) {
        $place = $error->getTrace()[0]['function'] ?? '';
        return 'crash ' . bin2hex(get_class($error) . "@$place: " . $error->getMessage());
    }
    if (!is_array($fields)) {
        return $fields === null ? 'reject' : 'skip';
    }
    $reply = 'ok';
    foreach ($fields as $name => $value) {
        $reply .= $value === null ? '' : " $name=" . bin2hex((string) $value);
    }
    return $reply;
}

function serve(callable $read, string $abilities): void
{
    echo 'urldiff-worker 1 version=', PHP_VERSION, " $abilities\n";
    $replies = '';
    while (($line = fgets(STDIN)) !== false) {
        if ($line === "\n") {
            echo $replies;
            $replies = '';
        } else {
            $replies .= answer($read, rtrim($line, "\n")) . "\n";
        }
    }
    echo $replies;
}
