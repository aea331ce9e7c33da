namespace Tumble;

/// <summary>Two vertex indices.</summary>
public record struct Edge(uint A, uint B);

/// <summary>Three vertex indices, counter-clockwise seen from the front.</summary>
public record struct Triangle(uint A, uint B, uint C);
