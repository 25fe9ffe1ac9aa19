-- The program behind the reports in this folder.
module Main (main) where

import Data.List (foldl')

isPrime :: Int -> Bool
isPrime n = all (\d -> n `mod` d /= 0) (takeWhile (\d -> d * d <= n) [2 ..])

fib :: Int -> Integer
fib n = if n < 2 then toInteger n else fib (n - 1) + fib (n - 2)

größe :: [Int] -> Int
größe = foldl' (+) 0 . map (length . show)

main :: IO ()
main = do
  print (größe (filter isPrime [2 .. 150000]))
  print ({-# SCC "say\"fib\"" #-} fib 29)
